// The names of the editor's fields, which its templates and each kind's form share.
import type { KindName } from '../../../domain/kinds/index.js';

export type ListName = 'answers' | 'gaps' | 'mistakes' | 'options' | 'pairs' | 'variables';

export type RowField =
  | 'accepted'
  | 'credit'
  | 'decimals'
  | 'gapAnswers'
  | 'gapId'
  | 'gapKind'
  | 'gapWeight'
  | 'gapWrong'
  | 'match'
  | 'matchId'
  | 'max'
  | 'min'
  | 'mistake'
  | 'mistakeId'
  | 'option'
  | 'optionId'
  | 'partial'
  | 'prompt'
  | 'promptId'
  | 'rationale'
  | 'tolerance'
  | 'value'
  | 'variable';

export type RowTick = 'answer' | 'wildcard';

export type Field =
  | 'stem'
  | 'stimulus'
  | 'explanation'
  | 'points'
  | 'markdown'
  | 'keepOrder'
  | 'version'
  | 'starter'
  | 'shared'
  | 'more'
  | 'concept'
  | 'objectiveId'
  | 'level'
  | 'use'
  | 'judgedDifficulty'
  | 'tagsShown'
  | 'imagePlace'
  | 'imageAlt'
  | 'stay'
  | 'constraints'
  | 'exact'
  | 'formula'
  | 'guide'
  | 'rightId'
  | 'scoring'
  | 'tolerance'
  | 'unit';

export type EditorRow = Partial<Record<RowField, string> & Record<RowTick, boolean>>;
export type EditorValues = Partial<Record<Field, string> & Record<ListName, EditorRow[]>> & {
  kind: KindName;
};
