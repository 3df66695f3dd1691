import { Router } from 'express';

export function ltiRouter(): Promise<Router> {
  return Promise.resolve(Router());
}
