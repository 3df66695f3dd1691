import type { ErrorRequestHandler, Response } from 'express';
import { KeysetUnreachable } from '../lti/keys.js';
import { render } from '../pages/render.js';

/** Moodle answers an uncaught error with its HTML error page and status 404, whoever asked. */
export function sendErrorPage(response: Response, message: string): void {
  render(response.status(404), 'message', { title: 'Error', message });
}

export const onKeysetUnreachable: ErrorRequestHandler = (error, _, response, next) => {
  if (!(error instanceof KeysetUnreachable)) return next(error);
  sendErrorPage(
    response,
    'Exception - mod_lti\\local\\ltiopenid\\jwks_helper::fix_jwks_alg(): Argument #1 ($jwks) must be of type array, null given',
  );
};
