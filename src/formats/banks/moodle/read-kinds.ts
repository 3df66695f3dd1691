// A codec for each of Moodle's types that Itemwise has a kind for.
import { TRUE_FALSE } from '../../../domain/bank.js';
import { notesOnWeights } from '../build.js';
import { isRight, type GapForm } from '../forms.js';
import type { ParsedBody } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { asMatching } from '../ordering.js';
import type { SourceText } from '../text/read-text.js';
import { feedbackOn, numberAnswers, textAnswers } from './answers.js';
import { readCloze } from './cloze.js';
import { isOff, settingOf, wordsIn, type MoodleQuestion } from './elements.js';
import { readCalculated } from './read-calculated.js';

type Codec = (question: MoodleQuestion) => ParsedBody;

/** Adds what is said of a whole answer that is right or wrong. */
function withOutcomes(question: MoodleQuestion, found: ParsedBody): ParsedBody {
  const { explanation, notes } = feedbackOn([
    { credit: 1, feedback: question.feedbackIf('correct') },
    {
      credit: 0,
      feedback: [...question.feedbackIf('partiallycorrect'), ...question.feedbackIf('incorrect')],
    },
  ]);
  return { ...found, explanation, notes: [...(found.notes ?? []), ...notes] };
}

function selectAll(question: MoodleQuestion, partCredit: boolean): ParsedBody {
  const options = question.options();
  return withOutcomes(question, {
    kind: 'multiple',
    options,
    partCredit,
    notes: partCredit ? notesOnWeights(options) : [],
  });
}

const multichoice: Codec = (question) => {
  if (isOff(question.element, 'single')) return selectAll(question, true);
  const [ifRight, ifPartly, ifWrong] = (['correct', 'partiallycorrect', 'incorrect'] as const).map(
    (outcome) => question.feedbackIf(outcome),
  );
  const options = question.options().map((option) => ({
    ...option,
    feedback: [
      ...option.feedback,
      ...(isRight(option) ? ifRight! : option.credit > 0 ? ifPartly! : ifWrong!),
    ],
  }));
  return { kind: 'single', options };
};

/** As in Moodle, an answer that is neither "true" nor "false" goes by its position. */
const truefalse: Codec = (question) => {
  const given = question.options();
  const reversed = given[0]?.text[0]?.text.toLowerCase() === 'false';
  const options = (reversed ? given.toReversed() : given).map((option, place) => ({
    ...option,
    text: [{ text: TRUE_FALSE[place] ?? '', markup: 'plain' as const }],
  }));
  return { kind: 'single', options };
};

const shortanswer: Codec = (question) => {
  const answers = question.typedAnswers();
  const exact = /^(1|true)$/i.test(settingOf(question.element, 'usecase'));
  return { kind: 'text', answers: textAnswers(answers), exact, ...feedbackOn(answers) };
};

const numerical: Codec = (question) => {
  const answers = question.typedAnswers();
  const [{ unit, notes }, feedback] = [question.unit(), feedbackOn(answers)];
  return {
    kind: 'numeric',
    unit,
    answers: numberAnswers(answers),
    ...feedback,
    notes: [...notes, ...feedback.notes],
  };
};

/** A pair with no prompt is a spare option. */
const matching: Codec = (question) => {
  const pairs = question.element.children('subquestion');
  return withOutcomes(question, {
    kind: 'matching',
    prompts: pairs.flatMap((pair, at) =>
      wordsIn(pair) ? { text: question.text(pair), matches: [at] } : [],
    ),
    options: pairs.map((pair) => [{ text: wordsIn(pair.child('answer')), markup: 'moodle' }]),
  });
};

const essay: Codec = (question) => {
  const { element } = question;
  if (
    settingOf(element, 'responseformat') === 'noinline' ||
    Number(settingOf(element, 'attachmentsrequired')) > 0
  )
    throw new LeftOut('It is answered with a file, and Itemwise takes only text.');
  const notes = [
    Number(settingOf(element, 'attachments')) !== 0 &&
      'Students could attach files. Here they type.',
    wordsIn(element.child('responsetemplate')) !== '' &&
      'The text that its answer started from was left out.',
    ['minwordlimit', 'maxwordlimit'].some((limit) => Number(settingOf(element, limit)) > 0) &&
      'Its word limit was left out.',
  ];
  return {
    kind: 'essay',
    guide: question.text(element.child('graderinfo')),
    notes: notes.filter((note) => note !== false),
  };
};

/** [[3]] is a gap whose answer is the third choice, and which offers that choice's group. */
const missingWords =
  (choiceName: string): Codec =>
  (question) => {
    const choices = question.element
      .children(choiceName)
      .map((choice) => ({ group: settingOf(choice, 'group'), text: wordsIn(choice) }));
    const gaps: GapForm<SourceText[]>[] = [];
    const text = question.stem.text.replace(/\[\[(\d+)\]\]/g, (_, number: string) => {
      const right = choices[Number(number) - 1];
      if (!right) throw new LeftOut(`Its gap [[${number}]] has no answer.`);
      if (gaps.length > 99) throw new LeftOut('It has too many gaps.');
      const offered = new Set(
        choices.flatMap((choice) => (choice.group === right.group ? choice.text : [])),
      );
      const options = [...offered].map((option) => ({
        text: [{ text: option, markup: 'moodle' as const }],
        credit: Number(option === right.text),
        feedback: [],
      }));
      return `[[${gaps.push({ kind: 'single', weight: 1, options })}]]`;
    });
    return withOutcomes(question, { kind: 'blanks', stem: [{ ...question.stem, text }], gaps });
  };

const ordering: Codec = (question) =>
  withOutcomes(question, asMatching(question.options().map(({ text }) => text)));

const cloze: Codec = ({ stem }) => readCloze(stem);

export const MOODLE_TYPES = new Map<string, Codec>(
  Object.entries({
    ...{ multichoice, truefalse, shortanswer, numerical, essay, ordering },
    ...{ matching, match: matching, cloze, multianswer: cloze },
    gapselect: missingWords('selectoption'),
    ddwtos: missingWords('dragbox'),
    multichoiceset: (question: MoodleQuestion) => selectAll(question, false),
    calculated: (question: MoodleQuestion) => readCalculated(question, false),
    calculatedsimple: (question: MoodleQuestion) => readCalculated(question, false),
    calculatedmulti: (question: MoodleQuestion) => readCalculated(question, true),
  }),
);
