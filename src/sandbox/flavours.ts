import { canvas } from './canvas/index.js';
import type { Flavour } from './flavour.js';
import { moodle } from './moodle/index.js';
import type { Site } from './site.js';

export const flavourOf = ({ kind }: Site): Flavour => (kind === 'canvas' ? canvas : moodle);
