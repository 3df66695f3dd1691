import { publicUrl } from '../tool.js';

export const NAME = 'Itemwise';
export const DESCRIPTION =
  'Quizzes written from your course files, graded here and checked every night.';
export const PICKER = 'LtiDeepLinkingRequest';

export const iconUrl = (): string => publicUrl('/assets/icon.svg');
