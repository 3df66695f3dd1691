// One form for the order of a quiz's questions, their sections, draws and marks.
import { z } from 'zod';
import { kindOf } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { stemInList } from '../../domain/question.js';
import { questionsPerAttempt, type Section } from '../../domain/quiz.js';
import { newId } from '../../plumbing/ids.js';
import { withVersions } from '../../store/items.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import {
  arrange,
  MOST_SECTIONS,
  QUESTIONS_CHANGED,
  type Arrangement,
} from '../../workflows/quizzes/arrange.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { blankOr, textField, typedValues, wholeNumberField } from '../fields.js';
import { refuseIfStale, type FormValues } from '../forms/stale.js';
import { pointsField } from '../questions/question-form.js';
import { get, parseForm, post } from '../route.js';

const fieldOf = (name: string, id: string): string => `${name}-${id}`;

/** The stored values, by the names of the form's fields. */
function arrangementValues({ sections, entries }: StoredQuiz): FormValues {
  const fields = [
    ...sections.flatMap(
      ({ id, title, draw }) =>
        [
          [fieldOf('title', id), title],
          [fieldOf('draw', id), draw],
        ] as const,
    ),
    ...entries.flatMap(
      ({ itemId, sectionId, points }, at) =>
        [
          [fieldOf('place', itemId), at + 1],
          [fieldOf('section', itemId), sectionId],
          [fieldOf('points', itemId), points],
        ] as const,
    ),
  ];
  return Object.fromEntries<FormValues[string]>(fields);
}

const sectionForm = z.object({
  title: textField("A section's title", 200),
  draw: blankOr(wholeNumberField('The number of questions drawn', 1, MOST_QUESTIONS)),
});
const entryForm = z.object({
  place: wholeNumberField("A question's number", 1, MOST_QUESTIONS),
  sectionId: z.string(),
  points: pointsField,
});

/** A question with a new number takes that place, and the others close up around it. */
function arrangementIn(quiz: StoredQuiz, body: unknown): Arrangement {
  const typed = typedValues(body);
  const sent = (name: string, id: string): unknown => {
    if (fieldOf(name, id) in typed) return typed[fieldOf(name, id)];
    throw new Problem('conflict', QUESTIONS_CHANGED);
  };
  const all = quiz.sections.map(({ id }) => ({
    id,
    ...parseForm(sectionForm, { title: sent('title', id), draw: sent('draw', id) }),
  }));
  const rows = quiz.entries.map(({ itemId }, at) => {
    const { place, ...entry } = parseForm(entryForm, {
      place: sent('place', itemId),
      sectionId: sent('section', itemId),
      points: sent('points', itemId),
    });
    if (!all.some(({ id }) => id === entry.sectionId))
      throw new Problem('conflict', QUESTIONS_CHANGED);
    return { entry: { itemId, ...entry }, place, moved: place !== at + 1 };
  });
  const entries = rows.filter(({ moved }) => !moved).map(({ entry }) => entry);
  for (const { entry, place } of rows
    .filter(({ moved }) => moved)
    .sort((one, other) => one.place - other.place))
    entries.splice(place - 1, 0, entry);

  const isRemoved = ({ id }: Section): boolean => id === typed.remove && all.length > 1;
  if (
    all.some(
      (section) => isRemoved(section) && entries.some(({ sectionId }) => sectionId === section.id),
    )
  )
    throw new Problem('invalid', 'Move its questions to another section first.');
  const added =
    'add' in typed && all.length < MOST_SECTIONS ? [{ id: newId(), title: '', draw: null }] : [];
  return { sections: [...all.filter((section) => !isRemoved(section)), ...added], entries };
}

export const arrangeRoutes = [
  get('/quizzes/:quizId/arrange', staff, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const entries = (await withVersions(quiz, quiz.entries)).map(({ item, ...entry }, at) => ({
      ...entry,
      place: at + 1,
      stem: stemInList(item),
      sharesScenario: item.stimulus !== null,
      kind: kindOf(item).label,
    }));
    const sections = quiz.sections.map((section, at) => {
      const own = entries.filter(({ sectionId }) => sectionId === section.id);
      const approved = own.filter((entry) => entry.approved);
      const draws = section.draw !== null && section.draw < approved.length;
      return {
        ...section,
        name: section.title || `Section ${at + 1}`,
        entries: own,
        unequal: draws && new Set(approved.map(({ points }) => points)).size > 1,
        short: section.draw !== null &&
          section.draw > approved.length && { approved: approved.length },
      };
    });
    const data = {
      title: `Order and marks: ${quiz.title}`,
      tab: 'arrange',
      styles: ['editor'],
      quiz,
      sections,
      several: sections.length > 1,
      values: arrangementValues(quiz),
      perAttempt: questionsPerAttempt(quiz),
    };
    return { view: 'quizzes/arrange', data };
  }),

  post('/quizzes/:quizId/arrange', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    refuseIfStale(
      body,
      arrangementValues(quiz),
      () => 'the order, sections or marks are now as shown here',
    );
    await arrange(session, quiz, arrangementIn(quiz, body));
    const notice = quiz.publishedAt
      ? 'Saved for new attempts. Those already started keep their questions and marks.'
      : 'Saved.';
    return { redirect: `/quizzes/${quiz.id}/arrange`, notice };
  }),
];
