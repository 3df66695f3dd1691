import { CANVAS_SCOPES, MOODLE_CAPABILITIES, MOODLE_FUNCTIONS } from '../content/requirements.js';
import { canvasKey } from './canvas-install.js';
import { moodle } from './moodle.js';

interface Instructions {
  canvasKey: string;
  moodleParameters: typeof moodle.customParameters;
  needs: {
    scopes: typeof CANVAS_SCOPES;
    functions: typeof MOODLE_FUNCTIONS;
    rights: typeof MOODLE_CAPABILITIES;
  };
}

/** What the set-up page tells each LMS's administrator to enter. */
export const instructionsFor = (institutionId: string): Instructions => ({
  canvasKey: JSON.stringify(canvasKey(institutionId), null, 2),
  moodleParameters: moodle.customParameters,
  needs: { scopes: CANVAS_SCOPES, functions: MOODLE_FUNCTIONS, rights: MOODLE_CAPABILITIES },
});
