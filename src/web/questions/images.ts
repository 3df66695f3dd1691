import type { RequestHandler } from 'express';
import { Problem } from '../../domain/problem.js';
import { loadImages } from '../../store/images.js';
import { readImageAddress } from '../image-address.js';
import { imageRequests } from '../limits.js';

export const sendImage: RequestHandler<{ token: string }> = async (request, response) => {
  const { institutionId, personId, name } = readImageAddress(request.params.token);
  imageRequests.spend(personId);
  const bytes = (await loadImages({ institutionId, names: [name] })).get(name);
  if (bytes === undefined) throw new Problem('not-found', 'This image is no longer held.');
  // As a download, it shows in a page but never becomes one.
  response.attachment(name).send(Buffer.from(bytes));
};
