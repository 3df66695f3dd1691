import type { z } from 'zod';
import { modelVariables } from '../plumbing/model-settings.js';
import { variables } from '../plumbing/settings.js';

/** Every setting as a row of docs/settings.md, from the schemas that validate them. */
export function settingsTable(): string {
  const all: Record<string, z.ZodType> = { ...variables.shape, ...modelVariables.shape };
  const rows = Object.entries(all).map(([name, schema]) => {
    const usual =
      name === 'TIME_ZONE' ? "the machine's" : JSON.stringify(schema.safeParse(undefined).data);
    return `| \`${name}\` | ${usual?.replaceAll('"', '`') ?? ''} | ${schema.description} |`;
  });
  return ['| Variable | Default | Meaning |', '| --- | --- | --- |', ...rows].join('\n');
}
