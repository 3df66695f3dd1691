// Where a file's questions go in a quiz, and what each is worth there.
import type { BankItem } from '../../domain/bank.js';
import { groupBy } from '../../domain/grouping.js';
import type { Item } from '../../domain/item.js';
import type { Section } from '../../domain/quiz.js';
import { derivedId } from '../../plumbing/ids.js';
import type { BankImport } from '../../store/bank-imports.js';
import { quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { MOST_QUESTIONS } from '../quizzes/entries.js';

interface Added {
  given: BankItem;
  item: Item;
}

/** The file's sections. Each run of questions between them is one too, unless it can join the quiz's last. */
function sectionsFor(quiz: StoredQuiz, upload: BankImport, added: Added[]): Map<Section, Added[]> {
  const last = quiz.sections.at(-1)!;
  const named = new Map<string, Section>();
  let run = last.draw === null ? last : null;
  return groupBy(added, ({ given: { section }, item }) => {
    const id = derivedId('import', upload.id, section?.title ?? '', section ? '' : item.itemId);
    if (!section) return (run ??= { id, title: '', draw: null });
    run = null;
    if (!named.has(id))
      named.set(id, {
        id,
        title: section.title,
        draw: section.draw && Math.min(section.draw, MOST_QUESTIONS),
      });
    return named.get(id)!;
  });
}

/** Gives the items in the order to add them, and what then puts each in its section with its points. */
export function planPlaces(
  quiz: StoredQuiz,
  upload: BankImport,
  added: Added[],
): { items: Item[]; place: () => Promise<void> } {
  const sections = sectionsFor(quiz, upload, added);
  const placed = [...sections].flatMap(([{ id }, members]) =>
    members.map((member) => ({ ...member, sectionId: id })),
  );
  const fresh = [...sections.keys()].filter(
    ({ id }) => !quiz.sections.some((section) => section.id === id),
  );

  async function place(): Promise<void> {
    await Quizzes.updateOne(
      { ...quizFilter(quiz), 'sections.id': { $nin: fresh.map(({ id }) => id) } },
      {
        $push: { sections: { $each: fresh } },
        $set: Object.fromEntries(
          placed.flatMap(({ given, sectionId }, at): [string, string | number][] => [
            [`entries.$[e${at}].sectionId`, sectionId],
            [`entries.$[e${at}].points`, given.points],
          ]),
        ),
      },
      { arrayFilters: placed.map(({ item }, at) => ({ [`e${at}.itemId`]: item.itemId })) },
    );
    // A new quiz starts with a section, which a file that opens with a pool leaves empty.
    const [{ id, title }, another] = quiz.sections as [Section, ...Section[]];
    if (fresh.length > 0 && !another && title === '')
      await Quizzes.updateOne(
        { ...quizFilter(quiz), 'entries.sectionId': { $ne: id } },
        { $pull: { sections: { id } } },
      );
  }
  return { items: placed.map(({ item }) => item), place };
}
