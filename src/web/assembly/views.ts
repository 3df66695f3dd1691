// An exam's tally, gaps, forecast and match, in the terms that its pages show.
import { DEFINITION_KINDS } from '../../authoring/write-quiz.js';
import {
  ANY,
  cellInWords,
  isIn,
  isWholeObjective,
  quotasOf,
  type Cell,
} from '../../domain/blueprint.js';
import { versionKey, type Details, type ItemVersion } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import type { Objective } from '../../domain/objectives.js';
import { stemInList } from '../../domain/question.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { mean } from '../../psychometrics/arithmetic.js';
import type { Audience } from '../../psychometrics/exams/by-information.js';
import { compareForms, forecast, type Comparison } from '../../psychometrics/exams/forecast.js';
import type { Estimate } from '../../psychometrics/fit.js';
import { decimal } from '../../reports/wording.js';
import { onOneScale } from '../../workflows/assembly/candidates.js';
import {
  forForecast,
  gapsOf,
  marksOf,
  modelOf,
  questionsOf,
  type Place,
  type ItemMap,
} from '../../workflows/assembly/item-map.js';

export interface TallyRow {
  label: string;
  /** Null where the blueprint leaves it open. */
  wanted: number | null;
  has: number;
  short: number;
  over: number;
  marks: number;
}

export function tallyOf({ blueprint, objectives, places }: ItemMap): TallyRow[] {
  const rowOf = (label: string, wanted: number | null, own: Place[]): TallyRow => ({
    label,
    wanted,
    has: own.length,
    short: Math.max(0, (wanted ?? 0) - own.length),
    over: Math.max(0, own.length - (wanted ?? Infinity)),
    marks: marksOf(own),
  });
  const cellRow = (cell: Cell, wanted: number | null): TallyRow =>
    rowOf(
      cellInWords(cell, objectives),
      wanted,
      places.filter(({ question }) => isIn(cell, question)),
    );
  const quotas = quotasOf(blueprint);
  const byObjective = objectives.map(({ id }) =>
    cellRow(
      { ...ANY, objectiveId: id },
      quotas.find((one) => isWholeObjective(one) && one.objectiveId === id)?.count ?? null,
    ),
  );
  const untagged = places.filter(({ question }) => question.tags.objectiveId === null);
  return [
    rowOf('All questions', blueprint.questions, places),
    ...byObjective,
    rowOf('No objective', null, objectives.length > 0 ? untagged : []),
    ...quotas.filter((one) => !isWholeObjective(one)).map((one) => cellRow(one, one.count)),
  ].filter(({ wanted, has }) => wanted !== null || has > 0);
}

export interface GapView {
  label: string;
  count: number;
  needsModel: boolean;
  /** Of the writing form. */
  writeQuery: string;
  /** Of the editor. */
  typeQuery: string;
}

/** Without a model there is only the definition writer, which asks for recall. */
const canWriteFor = ({ kinds, level }: Cell): boolean =>
  modelSettings() !== null ||
  ((level ?? 'recall') === 'recall' && kinds.every((kind) => DEFINITION_KINDS.includes(kind)));

export function gapViews(map: ItemMap): GapView[] {
  const byObjective = map.blueprint.lines.some(isWholeObjective);
  return gapsOf(map).map((gap) => {
    const { objectiveId, kinds, level, count } = gap;
    const isOutside = objectiveId === null && byObjective;
    const words = cellInWords(gap, map.objectives);
    const tags = { ...(objectiveId && { objective: objectiveId }), ...(level && { level }) };
    const toWrite = {
      ...tags,
      ...(kinds[0] && { kinds: kinds.join() }),
      count: `${count}`,
      use: 'exam',
    };
    return {
      label: isOutside ? `${words}, with no objective` : words,
      count,
      needsModel: !canWriteFor(gap),
      writeQuery: String(new URLSearchParams(toWrite)),
      typeQuery: String(new URLSearchParams({ ...tags, ...(kinds[0] && { kind: kinds[0] }) })),
    };
  });
}

export interface QuestionRow {
  itemId: string;
  seen: string;
  stem: string;
  kind: string;
  objective: string | undefined;
  level: string | null;
  rating: number | null;
}

export const questionRow = (
  question: ItemVersion & Pick<Details, 'tags'>,
  objectives: Objective[],
): QuestionRow => ({
  itemId: question.itemId,
  seen: versionKey(question),
  stem: stemInList(question),
  kind: kindOf(question).label,
  objective: objectives.find(({ id }) => id === question.tags.objectiveId)?.text,
  level: question.tags.level,
  rating: question.tags.judgedDifficulty,
});

export interface ForecastView {
  calibrated: number;
  /** Null without grounds. */
  figures: { mean: Estimate; reliability: Record<keyof Estimate, string> } | null;
}

export function forecastView({ places }: ItemMap, audience: Audience): ForecastView {
  const questions = forForecast(places, onOneScale(questionsOf(places)));
  const found = forecast(questions, audience);
  const { median = 0, low = 0, high = 0 } = found?.reliability ?? {};
  const reliability = { median: decimal(median), low: decimal(low), high: decimal(high) };
  return {
    calibrated: questions.filter(({ estimate }) => estimate).length,
    figures: found && { mean: found.mean, reliability },
  };
}

const ABILITY_NAMES = ['Very weak', 'Weak', 'Average', 'Strong', 'Very strong'];
/** In percentage points. */
const CLOSE = 2.5;

export interface MatchView {
  /** Null unless both forms give grounds. */
  rows: (Pick<Comparison, 'scores'> & { name: string; difference: string; range: string })[] | null;
  largest: string;
  isClose: boolean;
  uncalibrated: number;
  /** The mean difficulty rating of each form, if both have any. */
  ratings: [number, number] | null;
}

const signed = (share: number): string => {
  const points = Number((100 * share).toFixed(1));
  return `${points < 0 ? '−' : points > 0 ? '+' : ''}${Math.abs(points).toFixed(1)}`;
};

export function matchView(original: ItemMap, form: ItemMap): MatchView {
  const both = [modelOf(original), form.places] as const;
  const estimateOf = onOneScale(...both.map(questionsOf));
  const [one, other] = both.map((places) => forForecast(places, estimateOf));
  const compared = compareForms(one!, other!);
  const largest =
    100 * Math.max(0, ...(compared ?? []).map(({ scores }) => Math.abs(scores[1] - scores[0])));
  const ratings = both.map((places) =>
    places.flatMap(({ question }) => question.tags.judgedDifficulty ?? []),
  );
  return {
    rows:
      compared?.map(({ scores, difference }, at) => ({
        name: ABILITY_NAMES[at]!,
        scores,
        difference: signed(scores[1] - scores[0]),
        range: `${signed(difference.low)} to ${signed(difference.high)}`,
      })) ?? null,
    largest: largest.toFixed(1),
    isClose: largest <= CLOSE,
    uncalibrated: [...one!, ...other!].filter(({ estimate }) => !estimate).length,
    ratings: ratings.every(({ length }) => length > 0)
      ? [mean(ratings[0]!), mean(ratings[1]!)]
      : null,
  };
}
