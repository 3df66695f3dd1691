import { posix } from 'node:path';
import { MEGABYTE } from '../../../domain/sizes.js';
import { formatOf } from '../../file-types.js';
import type { Source } from '../../folder.js';

const INCLUDE =
  /\\(input|include|subfile|usepackage|RequirePackage|documentclass)\s*(?:\[[^\]]{0,200}\])?[{ ]([\w./, -]+)/g;
const DEFINITION =
  /\\((re)?new|provide|[gex]?def|let|Declare|documentclass|\w+(true|false)\b|(in|ex)cludecomment)/i;
const EXTENSIONS: Record<string, string> = {
  usepackage: '.sty',
  RequirePackage: '.sty',
  documentclass: '.cls',
};
const MAX_MACRO_FILE_BYTES = 5 * MEGABYTE;

interface TexFile {
  /** Only if the file defines something. */
  bytes?: Uint8Array;
  includes: string[];
}

/**
 * Finds, for a TeX file, the other files whose definitions apply to it: those it includes, and for
 * a chapter those of the main file. An LMS may flatten folders, so a bare name matches too.
 */
export function macroSources(
  sources: Source[],
  neighbour?: (path: string) => Promise<Source | undefined>,
): (path: string) => Promise<Uint8Array[]> {
  const texSources = sources.filter(({ path }) => formatOf(path) === 'latex');
  const byPath = new Map(texSources.map((source) => [source.path, source]));
  const byName = new Map(texSources.map((source) => [posix.basename(source.path), source]));
  const files = new Map<string, TexFile>();
  const includers = new Map<string, string>();
  let loading: Promise<void> | undefined;

  async function load(source: Source): Promise<void> {
    if (files.has(source.path) || source.size > MAX_MACRO_FILE_BYTES) return;
    const bytes = await source.read().catch(() => new Uint8Array());
    const text = Buffer.from(bytes)
      .toString()
      .replace(/(?<!\\)%.*/g, '');
    const file: TexFile = { bytes: DEFINITION.test(text) ? bytes : undefined, includes: [] };
    files.set(source.path, file);
    for (const [, command = '', names = ''] of text.matchAll(INCLUDE)) {
      for (const name of names.split(',').map((listed) => listed.trim())) {
        const named = formatOf(name) === 'latex' ? name : name + (EXTENSIONS[command] ?? '.tex');
        const path = posix.join(posix.dirname(source.path), named);
        const found =
          byPath.get(path) ?? (await neighbour?.(path)) ?? byName.get(posix.basename(named));
        if (!found) continue;
        file.includes.push(found.path);
        if (!includers.has(found.path)) includers.set(found.path, source.path);
        await load(found);
      }
    }
  }

  async function loadAll(): Promise<void> {
    for (const source of texSources) await load(source);
  }

  return async (path) => {
    await (loading ??= loadAll());
    const lineage = new Set([path]);
    for (const member of lineage) lineage.add(includers.get(member) ?? member);
    const seen = new Set<string>();
    const definitions = (current: string): Uint8Array[] => {
      const file = files.get(current);
      if (!file || seen.has(current)) return [];
      seen.add(current);
      const own = file.bytes && current !== path ? [file.bytes] : [];
      return [...file.includes.flatMap(definitions), ...own];
    };
    return [...lineage].reverse().flatMap(definitions);
  };
}
