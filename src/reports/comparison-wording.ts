import type { Difference, GroupDifference } from '../psychometrics/item-groups.js';
import { decimal, interval, percent } from './wording.js';

/** A sentence on difficulty and one on discrimination. */
export function describeDifference({ groups: [one, other], a, b }: GroupDifference): string[] {
  const sentence = (
    difference: Difference,
    quality: string,
    more: string,
    less: string,
  ): string => {
    const { median, low, high, probabilityPositive } = difference;
    const word = median > 0 ? more : less;
    const chance = median > 0 ? probabilityPositive : 1 - probabilityPositive;
    const claim =
      low > 0 || high < 0 ? `are ${word} than` : `do not clearly differ in ${quality} from`;
    return `On average, ${one} questions ${claim} ${other} ones. The difference is ${decimal(median)} (95% interval ${interval(difference)}); the chance that they are ${word} is ${chance > 0.99 ? 'over 99%' : percent(chance)}.`;
  };
  return [
    sentence(b, 'difficulty', 'harder', 'easier'),
    sentence(a, 'discrimination', 'more discriminating', 'less discriminating'),
  ];
}

/** `sizes` holds the number of members on each scale, largest first. */
export function describeScales(sizes: number[], members: 'quizzes' | 'courses'): string {
  const link = members === 'quizzes' ? 'questions or students' : 'questions';
  if (sizes.length === 1) {
    return `All these ${members} are linked by common ${link}, so their difficulties are on one scale.`;
  }
  const linked =
    sizes[0] === 1
      ? `No two of these ${members} have ${link} in common.`
      : `These ${members} fall into ${sizes.length} sets with no ${link} in common; the largest has ${sizes[0]}.`;
  return `${linked} They do not share a scale: comparing difficulty between them assumes that their classes are equally able.`;
}
