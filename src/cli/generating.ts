// What `generate` reads and prints.
import { basename, resolve } from 'node:path';
import { materialText } from '../authoring/model/readings.js';
import { askedIn, shown } from '../authoring/model/shown.js';
import type { QuizRequest } from '../authoring/request.js';
import type { BankItem } from '../domain/bank.js';
import { USUAL_BRIEF, type Brief } from '../domain/brief.js';
import { asChoice, asChoiceDraft } from '../domain/choice-question.js';
import { imagesOfQuestion } from '../domain/images.js';
import { failedChecks, type Draft } from '../domain/item.js';
import { withValues } from '../domain/kinds/calculated.js';
import { KIND_NAMES, kindOf, type KindName } from '../domain/kinds/index.js';
import { MOST_OBJECTIVES, type Objective } from '../domain/objectives.js';
import { Problem } from '../domain/problem.js';
import { keyInWords, sampleLayout } from '../domain/question.js';
import { optionLetter } from '../domain/wording.js';
import { lineOf } from '../formats/banks/jsonl/write.js';
import { base64 } from '../formats/banks/writer.js';
import { faultInQuestion } from '../workflows/questions/checks.js';
import { readInput } from './files.js';
import { readMaterials } from './read-materials.js';

export interface GenerateOptions extends Pick<QuizRequest, 'count' | 'seed' | 'difficulty'> {
  topic?: string[];
  kinds?: string[];
  objectives?: string;
  avoid?: string[];
  like?: string[];
  levels?: Brief['levels'];
  calculator?: boolean;
  language?: string;
  instructions?: string;
  prompt?: boolean;
  reply?: string;
  json?: boolean;
}

const BANK_FILE = /\.(?:jsonl?|gift|xml|qti|imscc|zip|csv|xlsx)$/i;
const MOST_EXAMPLES = 20;
const LARGEST_OBJECTIVES_MB = 50;

function kindsIn(lists: string[]): KindName[] {
  return lists
    .flatMap((list) => list.split(/[\s,]+/).filter(Boolean))
    .map((name) => {
      const kind = KIND_NAMES.find((known) => known === name);
      if (kind) return kind;
      throw new Problem('invalid', `--kinds: “${name}” is not one of ${KIND_NAMES.join(', ')}.`);
    });
}

async function questionsIn(file: string): Promise<BankItem[]> {
  const { readBankFile } = await import('./read-bank.js');
  return (await readBankFile(file)).bank.items;
}

async function examplesIn(file: string): Promise<string[]> {
  if (!BANK_FILE.test(file)) return (await readMaterials(file)).map((one) => materialText([one]));
  return (await questionsIn(file)).slice(0, MOST_EXAMPLES).map((question) => shown(question));
}

async function objectivesFrom(path: string): Promise<Objective[]> {
  const { objectivesInFile } = await import('../materials/objectives.js');
  const texts = await objectivesInFile({
    path,
    bytes: await readInput(path, LARGEST_OBJECTIVES_MB),
  });
  if (texts.length > 0 && texts.length <= MOST_OBJECTIVES)
    return texts.map((text, at) => ({ id: `o${at + 1}`, text }));
  throw new Problem(
    'invalid',
    `${path} holds ${texts.length} objectives. Give from 1 to ${MOST_OBJECTIVES}, one on each line.`,
  );
}

export async function requestFrom(
  folder: string,
  options: GenerateOptions,
  withScans: boolean,
): Promise<QuizRequest> {
  const { count, seed, difficulty, language = '', instructions = '', like = [] } = options;
  const kinds = kindsIn(options.kinds ?? []);
  const objectives = options.objectives ? await objectivesFrom(options.objectives) : [];
  const avoid = (await Promise.all((options.avoid ?? []).map(questionsIn))).flat();
  const examples = (await Promise.all(like.map(examplesIn))).flat();
  // An exam that lies among the lectures is still no source.
  const notSources = [...like, options.objectives ?? []].flat().map((file) => resolve(file));
  const documents = (await readMaterials(folder, withScans)).filter(
    ({ path }) => !notSources.includes(resolve(folder, path)),
  );
  return {
    ...USUAL_BRIEF,
    ...{ count, seed, difficulty, language, instructions, documents, objectives, avoid },
    courseTitle: basename(resolve(folder)),
    topics: options.topic ?? [],
    objectiveIds: objectives.map(({ id }) => id),
    kinds: kinds.length > 0 ? kinds : USUAL_BRIEF.kinds,
    levels: options.levels ?? USUAL_BRIEF.levels,
    calculator: options.calculator ?? false,
    like: examples,
    ...{ existing: [], rejected: [], proven: [] },
    faultOf: faultInQuestion,
  };
}

/** Each is a line of a JSONL bank, with more beside. Its stem holds any scenario, so it stands alone. */
export function asJson(items: Draft[], { objectives, figures = [] }: QuizRequest): object[] {
  return items.map((item, at) => {
    const whole = { ...item, stimulus: null, stem: askedIn(item) };
    const { source, author, checks: verdicts, feedback } = item;
    const { concept, level, judgedDifficulty, objectiveId } = item.tags;
    const images = figures
      .filter(({ name }) => imagesOfQuestion(item).some((one) => one.name === name))
      .map(({ name, bytes }) => [name, base64(bytes)] as const);
    return {
      ...lineOf({ ...whole, id: `q${at + 1}`, concept, section: null }),
      ...asChoiceDraft(whole),
      ...{ explanation: feedback.explanation, source, author, verdicts, level, judgedDifficulty },
      ...(images.length > 0 && { images: Object.fromEntries(images) }),
      objective: objectives.find(({ id }) => id === objectiveId)?.text ?? null,
    };
  });
}

export function readable(item: Draft, position: number): string {
  const { source, checks, feedback } = item;
  const choice = asChoice(item);
  const asked = choice
    ? [
        askedIn(item),
        ...choice.options.map(
          (option, at) => `${at === choice.answer ? '*' : ' '} ${optionLetter(at)}. ${option}`,
        ),
      ]
    : [shown(item), `Key: ${kindOf(item).guide?.(item.key) ?? keyInWords(item)}`];
  const lines = [
    ...asked,
    `Why: ${withValues(feedback.explanation, sampleLayout(item))}`,
    ...(source ? [`Source: ${source.path}, ${source.locator}: “${source.quote}”`] : []),
    ...failedChecks(checks).map(({ message }) => `Check: ${message}`),
  ];
  // Text from files and models must not be able to steer the terminal.
  return `${position + 1}. ${lines.join('\n')}`
    .replaceAll('\n', '\n   ')
    .replace(/(?![\n\t])\p{Cc}/gu, '');
}
