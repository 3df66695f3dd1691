// Formulas as MathML with their reading in words: from memory, the database or a child process.
import { LRUCache } from 'lru-cache';
import { questionTexts } from '../../domain/question.js';
import { letOthersRun } from '../../domain/turns.js';
import { questionMarkdown, renderWith } from '../../formats/markdown.js';
import { mathmlOf, type Formula } from '../../formats/mathml.js';
import type { spokenMathml } from '../../formats/spoken-mathml.js';
import { derivedId } from '../../plumbing/ids.js';
import { log } from '../../plumbing/log.js';
import { createPool, PARSE_LIMITS } from '../../plumbing/parsing/pool.js';
import { loadFormulas, storeFormulas, type FormulasJob } from '../../store/formulas.js';
import { findItems } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';

/** So many at a time, so that a page with one formula does not wait for a page with thousands. */
const BATCH = 50;

// A pool of its own, or a student's page would wait for somebody's PDF.
const speak = createPool({ ...PARSE_LIMITS, seconds: 30, processes: 1, idleSeconds: 300 })<
  typeof spokenMathml
>(new URL('../../formats/spoken-mathml.js', import.meta.url), 'spokenMathml');

// Promises, since a whole class asks for the same formulas at once.
const known = new LRUCache<string, Promise<string>>({ maxSize: 30_000_000 });

type Named = [id: string, formula: Formula];

async function workOut(scope: InCourse | null, batch: Named[]): Promise<[string, string][]> {
  try {
    const spoken = await speak(batch.map(([, formula]) => formula));
    const made = batch.map(([id], at): [string, string] => [id, spoken[at]!]);
    if (scope) await storeFormulas(scope, made);
    return made;
  } catch (error) {
    // The question must still be shown.
    log.error({ err: error }, 'Formulas could not be put into words');
    return batch.map(([id, formula]) => [id, mathmlOf(formula)]);
  }
}

async function obtain(scope: InCourse | null, wanted: Named[]): Promise<Map<string, string>> {
  const ids = wanted.map(([id]) => id);
  const found = scope ? await loadFormulas(scope, ids) : new Map<string, string>();
  const lacking = wanted.filter(([id]) => !found.has(id));
  for (let from = 0; from < lacking.length; from += BATCH)
    for (const [id, mathml] of await workOut(scope, lacking.slice(from, from + BATCH)))
      found.set(id, mathml);
  return found;
}

/** In the order given. Without a course, nothing is stored. */
export async function renderFormulas(
  scope: InCourse | null,
  formulas: Formula[],
): Promise<string[]> {
  const ids = formulas.map(({ tex, display }) =>
    derivedId(scope?.courseId ?? '', String(display), tex),
  );
  const held = ids.map((id) => known.get(id));
  const wanted = new Map(ids.flatMap((id, at): Named[] => (held[at] ? [] : [[id, formulas[at]!]])));
  if (wanted.size === 0) return Promise.all(held as Promise<string>[]);
  const obtained = obtain(scope, [...wanted]);
  obtained.catch(() => wanted.forEach((_, id) => known.delete(id)));
  return Promise.all(
    ids.map((id, at) => {
      const mathml = held[at] ?? obtained.then((found) => found.get(id)!);
      known.set(id, mathml, { size: 500 + 20 * formulas[at]!.tex.length });
      return mathml;
    }),
  );
}

/** Runs when questions are saved, so that their first reader does not wait. */
export async function prepareFormulas({ versions, ...scope }: FormulasJob): Promise<void> {
  const formulas: Formula[] = [];
  const markdown = questionMarkdown((tex, display) => {
    formulas.push({ tex, display });
    return '';
  });
  const refs = versions.map((ref) => ({ ...ref, courseId: scope.courseId }));
  for (const item of await findItems(scope.institutionId, refs)) {
    for (const text of questionTexts(item)) renderWith(markdown, text);
    await letOthersRun();
  }
  await renderFormulas(scope, formulas);
}
