import { z } from 'zod';
import {
  COLUMN_ROLES,
  ROW_ROLES,
  type ChosenRoles,
  type ColumnRole,
  type RowRole,
} from '../../formats/past-results/roles.js';
import type { Correctable, Upload } from '../../workflows/past-results/read-upload.js';
import { parseForm } from '../route.js';

const COLUMN_LABELS: Record<ColumnRole, string> = {
  question: 'A question',
  ignore: 'Ignore',
  name: 'Student’s name',
  id: 'Student’s id',
  date: 'Date',
  attempt: 'Attempt number',
  status: 'Status',
  version: 'Test version',
  quiz: 'Quiz',
  course: 'Course',
  term: 'Term',
  points: 'Full marks',
  item: 'Row’s question',
  mark: 'Row’s mark',
  choice: 'Row’s choice',
  topic: 'Row’s topic',
  group: 'Row’s group',
};

const ROW_LABELS: Record<RowRole, string> = {
  student: 'A student',
  ignore: 'Ignore',
  headings: 'Headings',
  key: 'The key',
  points: 'Full marks',
  topic: 'Topics',
};

/** Rows further than this from an end, or from one that is no student's, are folded away. */
const NEAR = 2;

interface RoleOption {
  label: string;
  value: string;
  selected?: boolean;
}

/** A role that was only proposed is sent as nothing, so that it can follow other changes. */
function optionsFor(
  labels: Record<string, string>,
  { role, chosen }: { role: string; chosen: boolean },
): RoleOption[] {
  return Object.entries(labels).map(([value, label]) =>
    value === role ? { label, value: chosen ? value : '', selected: true } : { label, value },
  );
}

const signature = (roles?: ChosenRoles): string =>
  [roles?.columns, roles?.rows].map((chosen) => [...(chosen ?? [])].sort().join()).join(';');

type Sheet = Correctable['sheet'];
type Choosable<Part> = Part & { options: RoleOption[] };

export interface RolesView {
  columns: Choosable<Sheet['columns'][number]>[];
  rows: Choosable<Sheet['rows'][number]>[];
  folded: RolesView['rows'];
  shortened: boolean;
  fields: (Correctable['carried'] & { attempts: string; shown: string }) | null;
}

/** The inputs of the `sheet-roles` partial. */
export function rolesView(
  { sheet, carried }: Correctable,
  { superscore, roles }: Upload,
): RolesView {
  const rows = sheet.rows.map((row) => ({ ...row, options: optionsFor(ROW_LABELS, row) }));
  const isOrdinary = (row?: (typeof rows)[number]): boolean =>
    row?.role === 'student' && !row.chosen;
  const folded = rows.filter((_, at) =>
    [-NEAR, -1, 0, 1, NEAR].every((step) => isOrdinary(rows[at + step])),
  );
  return {
    columns: sheet.columns.map((column) => ({
      ...column,
      options: optionsFor(COLUMN_LABELS, column),
    })),
    rows: rows.filter((row) => !folded.includes(row)),
    folded,
    shortened: sheet.shortened,
    fields: carried && {
      ...carried,
      attempts: superscore ? 'best' : 'first',
      shown: signature(roles),
    },
  };
}

const correctionForm = z.looseObject({
  name: z.string().max(1000),
  file: z.string(),
  keyName: z.string().max(1000),
  key: z.string(),
  attempts: z.enum(['first', 'best']),
  shown: z.string(),
  replaced: z.string().optional(),
  title: z.string().optional(),
});

interface Correction {
  upload: Upload;
  /** Whether the roles differ from those that the page showed. */
  changed: boolean;
  replaced?: string;
  title?: string;
}

/** Null if the form carries no file. */
export function correctionIn(body: unknown): Correction | null {
  if (typeof body !== 'object' || body === null || !('file' in body)) return null;
  const { name, file, keyName, key, attempts, shown, replaced, title, ...rest } = parseForm(
    correctionForm,
    body,
  );
  const chosen = <Role extends string>(prefix: string, known: readonly Role[]): Map<number, Role> =>
    new Map(
      Object.entries(rest).flatMap(([field, value]) => {
        const number = new RegExp(`^${prefix}-(\\d{1,9})$`).exec(field)?.[1];
        const role = known.find((one) => one === value);
        return number && role ? [[Number(number), role] as const] : [];
      }),
    );
  const roles = { columns: chosen('column', COLUMN_ROLES), rows: chosen('row', ROW_ROLES) };
  const upload = { carried: { name, file, keyName, key }, superscore: attempts === 'best', roles };
  return { upload, changed: signature(roles) !== shown, replaced, title };
}
