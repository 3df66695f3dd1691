import { range } from './arithmetic.js';

/**
 * Sorts quizzes or courses into those that share a scale, largest set first. Each is given as the
 * things that could link it to another, such as its items; it is returned as its position.
 */
export function sharedScales(members: Iterable<unknown>[]): number[][] {
  const parent = range(members.length);
  const rootOf = (member: number): number => {
    while (parent[member] !== member) member = parent[member] = parent[parent[member]!]!;
    return member;
  };
  const firstHolder = new Map<unknown, number>();
  members.forEach((links, member) => {
    for (const link of links) {
      const holder = firstHolder.get(link);
      if (holder === undefined) firstHolder.set(link, member);
      else parent[rootOf(member)] = rootOf(holder);
    }
  });
  const scales = members.map((): number[] => []);
  for (const member of range(members.length)) scales[rootOf(member)]!.push(member);
  return scales
    .filter(({ length }) => length > 0)
    .sort((left, right) => right.length - left.length);
}
