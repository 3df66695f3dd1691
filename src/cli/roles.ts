import { Problem } from '../domain/problem.js';
import { COLUMN_ROLES, ROW_ROLES, type ChosenRoles } from '../formats/past-results/roles.js';

const LONGEST_RANGE = 10_000;

function split<Role extends string>(
  given: string,
  option: string,
  roles: readonly Role[],
): [string, Role] {
  const at = given.lastIndexOf('=');
  const role = roles.find(
    (one) =>
      one ===
      given
        .slice(at + 1)
        .trim()
        .toLowerCase(),
  );
  if (at > 0 && role) return [given.slice(0, at).trim(), role];
  throw new Problem(
    'invalid',
    `${option} "${given}" must end in = and one of ${roles.join(', ')}.`,
  );
}

/** What `--column` and `--row` say. */
export function chosenRoles(columns: string[], rows: string[]): ChosenRoles {
  const chosen: ChosenRoles = {
    columns: new Map(columns.map((given) => split(given, '--column', COLUMN_ROLES))),
    rows: new Map(),
  };
  for (const given of rows) {
    const [range, role] = split(given, '--row', ROW_ROLES);
    const [first = 0, last = first] = /^\d{1,9}(-\d{1,9})?$/.test(range)
      ? range.split('-').map(Number)
      : [];
    if (first < 1 || last < first || last - first > LONGEST_RANGE) {
      throw new Problem(
        'invalid',
        `--row "${given}" must begin with a row’s number, or a range such as 31-33.`,
      );
    }
    for (let number = first; number <= last; number++) chosen.rows.set(number, role);
  }
  return chosen;
}
