import { posix } from 'node:path';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { decodeText } from '../text.js';
import { parseXml, type XmlElement } from '../xml.js';
import { passwordProtected, zipEntries } from '../zip.js';

const MAX_XML_BYTES = 50 * MEGABYTE;

/** An attribute, whatever its prefix. */
export function attribute(element: XmlElement | undefined, name: string): string | undefined {
  const { attributes = {} } = element ?? {};
  const prefixed = Object.keys(attributes).find((key) => key.endsWith(`:${name}`));
  return attributes[prefixed ?? name];
}

/** The setting that `<name val="…"/>` gives inside `element`. */
export const valueOf = (element: XmlElement | undefined, name: string): string | undefined =>
  attribute(element?.child(name), 'val');

/** The XML parts of a Word, PowerPoint or OpenDocument file. */
export class OfficePackage {
  private readonly links = new Map<string, Map<string, { type: string; target: string }>>();
  private unpacked = 0;

  private constructor(private readonly parts: Map<string, Buffer>) {}

  static async open(bytes: Uint8Array): Promise<OfficePackage> {
    const entries = (await zipEntries(bytes)).filter(({ name }) => /\.(xml|rels)$/.test(name));
    refuseOver(entries.reduce((sum, { size }) => sum + size, 0));
    const parts = new Map<string, Buffer>();
    for (const { name, read } of entries) parts.set(name, await read());
    if (parts.get('META-INF/manifest.xml')?.includes(':encryption-data')) throw passwordProtected();
    return new OfficePackage(parts);
  }

  /** A part's root element. A part that is used many times counts towards the limit each time. */
  xml(part: string | undefined): XmlElement | undefined {
    const bytes = this.parts.get(part ?? '');
    refuseOver((this.unpacked += bytes?.length ?? 0));
    return bytes?.length ? parseXml(decodeText(bytes, 'markup')) : undefined;
  }

  /** The part that `part` knows by this id. */
  linked(part: string, id: string | undefined): string | undefined {
    return this.linksOf(part).get(id ?? '')?.target;
  }

  /** The part that serves `part` as its "styles", "notesSlide" and so on. */
  related(part: string, role: string): string | undefined {
    return [...this.linksOf(part).values()].find(({ type }) => type.endsWith(`/${role}`))?.target;
  }

  private linksOf(part: string): Map<string, { type: string; target: string }> {
    const { dir, base } = posix.parse(part);
    const links =
      this.links.get(part) ??
      new Map(
        this.xml(posix.join(dir, '_rels', `${base}.rels`))
          ?.children()
          .map(({ attributes: { Id = '', Type = '', Target = '' } }) => [
            Id,
            { type: Type, target: posix.resolve('/', dir, Target).slice(1) },
          ]),
      );
    this.links.set(part, links);
    return links;
  }
}

function refuseOver(bytes: number): void {
  if (bytes <= MAX_XML_BYTES) return;
  const limit = `${MAX_XML_BYTES / MEGABYTE} MB`;
  throw new Problem('too-large', `Its text unpacks to more than ${limit}. Split it into chapters.`);
}
