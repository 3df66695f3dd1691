/** The paper's rule for a bank without data: hardest first, repeating a concept only when all are used. */
export function selectHardest<T extends { difficulty: number; concept: string }>(
  items: T[],
  length: number,
): T[] {
  const uses = new Map<string, number>();
  return items
    .toSorted((one, other) => other.difficulty - one.difficulty)
    .map((item) => {
      const repeat = uses.get(item.concept) ?? 0;
      uses.set(item.concept, repeat + 1);
      return { item, repeat };
    })
    .sort((one, other) => one.repeat - other.repeat)
    .slice(0, length)
    .map(({ item }) => item);
}
