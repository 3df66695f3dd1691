// Runs in a parsing process: it takes and gives plain data, and no student's name or id leaves it.
import { serialize } from 'node:v8';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import type { ResponseFiles } from '../../formats/responses/read.js';
import { readFileAnswers, type FileAnswers, type Understood } from '../reports/read-file.js';

/** What one page can show and one record can hold. */
const LIMITS = { students: 20_000, responses: 500_000, questions: 2000, bytes: 9_000_000 };
/** No longer than this, a choice is an option's letter or number. */
const LONGEST_CODE = 3;
const LONGEST_LABEL = 300;

export async function readUpload(
  files: ResponseFiles,
): Promise<{ understood: Understood; answers: string }> {
  const { file } = await readFileAnswers(files);
  const tooLarge = (limit: string): Problem =>
    new Problem(
      'invalid',
      `${files.responses.name} has more than ${limit}. Split it, or ask your administrator to run "itemwise analyze" on it.`,
    );
  const { studentCount, item, quiz, itemCount } = file.answers;
  if (studentCount > LIMITS.students) throw tooLarge(counted(LIMITS.students, 'student'));
  if (item.length > LIMITS.responses) throw tooLarge(counted(LIMITS.responses, 'response'));
  const uses = new Set(Array.from(item, (number, at) => quiz[at]! * itemCount + number));
  if (uses.size > LIMITS.questions) throw tooLarge(counted(LIMITS.questions, 'question'));
  hideOwnWords(file);
  const packed = serialize(file);
  if (packed.length > LIMITS.bytes) throw tooLarge('enough text for one page');
  return { understood: file.understood, answers: packed.toString('base64') };
}

/** An answer that only one student gave may be typed, and say who they are. */
function hideOwnWords({ answers, items }: FileAnswers): void {
  const chosen = answers.items.map(({ options }) => options.map(() => 0));
  answers.choice.forEach((option, at) => option >= 0 && chosen[answers.item[at]!]![option]!++);
  const described = answers.items.map((item, number) => {
    const { options, ...rest } = items.get(item.id)!;
    let rare = 0;
    const labels = item.options.map((id, option) => {
      const label = options.get(id)!;
      const isShared = label.length <= LONGEST_CODE || chosen[number]![option]! > 1;
      return isShared ? label.slice(0, LONGEST_LABEL) : `(rare answer ${++rare})`;
    });
    item.options = labels.map((_, option) => String(option));
    const numbered = new Map(labels.map((label, option) => [String(option), label]));
    return [item.id, { ...rest, options: numbered, key: String(item.key) }] as const;
  });
  items.clear();
  for (const [id, item] of described) items.set(id, item);
}
