import type { LmsKind } from '../../domain/launch.js';
import { canvas } from './canvas.js';
import { moodle } from './moodle.js';
import type { ProductProfile } from './profile.js';

const PROFILES: Record<LmsKind, ProductProfile> = { canvas, moodle };

export const profileOf = (lms: LmsKind): ProductProfile => PROFILES[lms];
