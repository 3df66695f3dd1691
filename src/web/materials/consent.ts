import { Router } from 'express';

export const consentRouter = Router();
