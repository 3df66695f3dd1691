import mongoose from 'mongoose';

/** A record that belongs to one institution, and is found only through it. */
export interface Owned {
  institutionId: string;
}

export interface InCourse extends Owned {
  courseId: string;
}

/** Query options for the few background sweeps that serve every institution at once. */
export const ACROSS_INSTITUTIONS = { acrossInstitutions: true };

/** The filter for attempts and quizzes whose grades have yet to be queued. Both index it. */
export const AWAITS_RESCORE = { rescoreId: { $type: 'string' } } as const;

export const text = { type: String, required: true };
export const optionalText = { type: String, default: null };
export const optionalDate = { type: Date, default: null };
/** A value whose shape is a domain type, checked by the compiler and stored as it is. */
export const embedded = mongoose.Schema.Types.Mixed;

type Index = [keys: mongoose.IndexDefinition, options?: mongoose.IndexOptions];

const QUERIES = /^(find|count|distinct|update|replace|delete)/;

/** MongoDB would send up to 16 MB at once, and decoding that holds up the process. */
const READ_AT_ONCE = 250;

/** A model whose queries give plain objects. Records are known by their own `id`, not `_id`. */
export function defineModel<T>(
  collection: string,
  fields: Record<keyof T, mongoose.SchemaDefinitionProperty>,
  indexes: Index[],
  guard?: (filter: object, options: object) => void,
): mongoose.Model<T> {
  const definition: mongoose.SchemaDefinition = {
    _id: { type: mongoose.Schema.Types.ObjectId, auto: true, select: false },
    ...fields,
  };
  // Typed loosely on purpose: inferring a schema from a type parameter exhausts the compiler.
  const schema = new mongoose.Schema<object>(undefined, {
    collection,
    id: false,
    versionKey: false,
    minimize: false,
    strictQuery: 'throw',
  });
  schema.add(definition);
  for (const [keys, options] of indexes) schema.index(keys, options);
  schema.pre<mongoose.Query<unknown, unknown>>(QUERIES, function () {
    guard?.(this.getFilter(), this.getOptions());
    this.lean();
  });
  schema.pre<mongoose.Query<unknown, unknown>>('find', function () {
    this.batchSize(this.getOptions().batchSize ?? READ_AT_ONCE);
  });
  const model: unknown = mongoose.model<object>(collection, schema);
  return model as mongoose.Model<T>;
}

/** A model of an institution's records. A query that names no institution throws. */
export function defineOwnedModel<T extends Owned>(
  collection: string,
  fields: Record<Exclude<keyof T, 'institutionId'>, mongoose.SchemaDefinitionProperty>,
  indexes: Index[],
): mongoose.Model<T> {
  const allFields = { institutionId: text, ...fields } as Parameters<typeof defineModel<T>>[1];
  return defineModel<T>(collection, allFields, indexes, (filter, options) => {
    const scoped = 'institutionId' in filter && typeof filter.institutionId === 'string';
    if (!scoped && !('acrossInstitutions' in options)) {
      throw new Error(`A query on ${collection} names no institution.`);
    }
  });
}

/** The filter for a course's records, from anything that belongs to the course. */
export function inCourse({ institutionId, courseId }: InCourse): InCourse {
  return { institutionId, courseId };
}

export const DUPLICATE_KEY = 11000;

export function isDuplicateKey(error: unknown): boolean {
  return error instanceof mongoose.mongo.MongoServerError && error.code === DUPLICATE_KEY;
}
