/**
 * A whole class asks for the same course, link and quiz at once. This runs one read for all who
 * ask while the last one is under way, and begins it after they asked, so nobody gets stale data.
 * They get the same object, and must not change it.
 */
export function sharingReads<Filter, Result>(
  read: (filter: Filter) => Promise<Result>,
): (filter: Filter) => Promise<Result> {
  const running = new Map<string, { ended: Promise<unknown>; next?: Promise<Result> }>();

  function begin(key: string, filter: Filter): Promise<Result> {
    const found = read(filter);
    const ended = Promise.allSettled([found]).then(() => {
      if (running.get(key)?.next === undefined) running.delete(key);
    });
    running.set(key, { ended });
    return found;
  }

  return (filter) => {
    const key = JSON.stringify(filter);
    const current = running.get(key);
    if (current === undefined) return begin(key, filter);
    return (current.next ??= current.ended.then(() => begin(key, filter)));
  };
}
