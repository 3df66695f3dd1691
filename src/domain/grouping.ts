/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(
  values: Iterable<T>,
  keyOf: (value: T) => Key,
): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

/** For values that come in order of their keys, so that only one group need be held at a time. */
export async function* eachGroup<Value>(
  values: AsyncIterable<Value>,
  keyOf: (value: Value) => string,
): AsyncIterable<[Value, ...Value[]]> {
  let group: [Value, ...Value[]] | undefined;
  for await (const value of values) {
    if (group && keyOf(group[0]) === keyOf(value)) group.push(value);
    else {
      if (group) yield group;
      group = [value];
    }
  }
  if (group) yield group;
}
