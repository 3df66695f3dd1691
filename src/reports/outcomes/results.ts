// A course's results, student by student: on each quiz, and on each objective across quizzes.
import { eachAnswer, type Credits } from '../../domain/credits.js';
import { addAnswer, emptyTally, type Tally } from './mastery.js';

/** A quiz with its make-ups and versions. Its arrays have a place for each student asked about. */
export interface QuizResults {
  quizId: string;
  /** When each sat it, and their share of its marks. NaN where there is none. */
  satAt: Float64Array;
  shares: Float64Array;
  /** The place of the form that counts for each, among those given. */
  forms: Int16Array;
  /** In a usual attempt. */
  questions: number;
  /** How many sat it, with those who were not asked about. */
  sitters: number;
}

export interface ObjectiveResults {
  /** By student. */
  tallies: Tally[];
  itemIds: Set<string>;
  quizIds: Set<string>;
}

/** Adds up some students' answers, a quiz at a time. */
export class ClassResults {
  readonly quizzes: QuizResults[] = [];
  readonly objectives: Map<string, ObjectiveResults>;
  /** The questions that were answered and have no objective. */
  readonly untagged = new Set<string>();
  private readonly places: Map<string, number>;

  constructor(
    personIds: string[],
    objectiveIds: string[],
    private readonly objectiveOf: Map<string, string | null>,
  ) {
    this.places = new Map(personIds.map((personId, at) => [personId, at]));
    this.objectives = new Map(
      objectiveIds.map((id) => [
        id,
        { tallies: personIds.map(emptyTally), itemIds: new Set(), quizIds: new Set() },
      ]),
    );
  }

  /** Of a student's forms, the last that they sat counts, as it does for their grade. */
  addQuiz(quizId: string, credits: Credits[]): void {
    const { size } = this.places;
    const satAt = new Float64Array(size).fill(NaN);
    const forms = new Int16Array(size).fill(-1);
    let others = 0;
    const placesIn = credits.map(({ personIds, submittedAt }, form) =>
      personIds.map((personId, at) => {
        const place = this.places.get(personId) ?? -1;
        if (place < 0) others++;
        else if (!(satAt[place]! > submittedAt[at]!)) {
          satAt[place] = submittedAt[at]!;
          forms[place] = form;
        }
        return place;
      }),
    );

    const [earned, possible] = [new Float64Array(size), new Float64Array(size)];
    let answers = 0;
    for (const [form, ofForm] of credits.entries()) {
      const { itemIds } = ofForm;
      const objectives = itemIds.map((id) => this.objectives.get(this.objectiveOf.get(id) ?? ''));
      const answered = new Uint8Array(itemIds.length);
      const places = placesIn[form]!;
      eachAnswer(ofForm, (student, item, points, credit) => {
        const place = places[student]!;
        if (place < 0 || forms[place] !== form) return;
        earned[place]! += credit * points;
        possible[place]! += points;
        answered[item] = 1;
        answers++;
        const tally = objectives[item]?.tallies[place];
        if (tally) addAnswer(tally, credit, points);
      });
      for (const [item, itemId] of itemIds.entries()) {
        if (!answered[item]) continue;
        (objectives[item]?.itemIds ?? this.untagged).add(itemId);
        objectives[item]?.quizIds.add(quizId);
      }
    }
    const sat = forms.filter((form) => form >= 0).length;
    if (sat === 0) return;
    // Rounded, so that equal scores tie.
    const shares = earned.map((marks, at) => Math.round((1e6 * marks) / possible[at]!) / 1e6);
    const questions = answers / sat;
    this.quizzes.push({ quizId, satAt, shares, forms, questions, sitters: sat + others });
  }
}

/** The times at which a quiz was sat, earliest first. */
export const sittingTimes = ({ satAt }: QuizResults): Float64Array =>
  satAt.filter((time) => !Number.isNaN(time)).sort();

/** By when each one's middle student sat it. */
export function inOrderSat(quizzes: QuizResults[]): QuizResults[] {
  return quizzes
    .map((quiz) => ({ quiz, times: sittingTimes(quiz) }))
    .map(({ quiz, times }) => ({ quiz, middle: times[times.length >> 1]! }))
    .sort((one, other) => one.middle - other.middle)
    .map(({ quiz }) => quiz);
}
