import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { loadImages } from '../../store/images.js';
import { anyone } from '../access.js';
import { checkShown } from '../image-address.js';
import { visitOf } from '../respond.js';
import { get, parseForm } from '../route.js';

const signed = z.object({ proof: z.string().default('') });

export const imageRoutes = [
  // As a download, it shows in a page but never becomes one.
  get('/images/:imageName', anyone, async ({ session, params: { imageName }, query, raw }) => {
    checkShown(visitOf(raw.res!).base, imageName, parseForm(signed, query).proof);
    const images = await loadImages({ institutionId: session.institutionId, names: [imageName] });
    const bytes = images.get(imageName);
    if (bytes === undefined) throw new Problem('not-found', 'This image is no longer held.');
    return { download: imageName, content: Buffer.from(bytes) };
  }),
];
