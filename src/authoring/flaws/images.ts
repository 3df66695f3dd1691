// Images that some or all students would not get.
import { imagesOf } from '../../domain/images.js';
import { counted } from '../../domain/wording.js';
import type { Rule } from './flaw.js';

/** What an editor puts there when the author gives no description. */
const PLACEHOLDER = /^(?:(?:image|picture|img) ?\d*|.*\.(?:png|jpe?g|gif|webp|bmp|svg))?$/i;

export const missingAltText: Rule = (question) => {
  const missing = imagesOf(question).filter(({ alt }) => PLACEHOLDER.test(alt)).length;
  return missing > 0
    ? `Students who use a screen reader get no description of ${counted(missing, 'image')}. Edit the question, and say what each shows between the square brackets of ![](image:…).`
    : null;
};

const CODE = /```[^]*?```|`[^`\n]*`/g;
const LINKED_IMAGE = /!\[[^[\]]*\]\(<?(?:https?:|[^\s():]+\.(?:png|jpe?g|gif|webp|svg)\))/i;

export const linkedImage: Rule = ({ stem, options }) =>
  [stem, ...options].some((text) => LINKED_IMAGE.test(text.replace(CODE, '')))
    ? 'The question links to an image that is kept elsewhere, so students would see only its address. Edit the question and upload the image.'
    : null;
