// What a name in a template may hold, as a list: TypeScript's types, and the names that a partial
// is handed, as a Map. An empty list means that there is no such name.
import ts from 'typescript';

/** A value that can be shown, but has no fields: what a helper or a literal gives. */
export const PLAIN = [new Map()];

const members = (type) => (type.isUnion() ? type.types : [type]);
const isTyped = (type) => !(type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown));

export function valuesOf(checker) {
  const spread = (types) => [...new Set(types.filter(Boolean).flatMap(members))].filter(isTyped);

  function fieldOf(value, name) {
    if (value instanceof Map) return value.get(name) ?? [];
    const symbol = checker.getPropertyOfType(checker.getApparentType(value), name);
    const indexed = /^\d+$/.test(name) ? value.getNumberIndexType() : null;
    return spread([symbol ? checker.getTypeOfSymbol(symbol) : indexed]);
  }

  function elementsOf(value) {
    if (value instanceof Map || !(value.flags & ts.TypeFlags.StructuredType)) return [];
    const element = value.getNumberIndexType() ?? value.getStringIndexType();
    return spread(
      element ? [element] : value.getProperties().map((one) => checker.getTypeOfSymbol(one)),
    );
  }

  return {
    of: (...types) => spread(types),
    field: (values, name) => [...new Set(values.flatMap((value) => fieldOf(value, name)))],
    elements: (values) => [...new Set(values.flatMap(elementsOf))],
  };
}
