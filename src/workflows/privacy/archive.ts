import { Readable, type PassThrough } from 'node:stream';
import { ZipFile } from 'yazl';
import { loadImages } from '../../store/images.js';

type Content = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** A file whose content is read only when the zip reaches it. */
export type ArchiveFile = [name: string, content: () => Content];

/** A zip that is made as it is read. A failure breaks the stream, so no part passes for the whole. */
export function zipOf(files: ArchiveFile[]): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  let source: Readable | undefined;
  zip.on('error', (error: Error) => output.destroy(error));
  output.on('close', () => source?.destroy());
  for (const [name, content] of files) {
    zip.addReadStreamLazy(name, { compressionLevel: 1 }, (use) => {
      source = Readable.from(content(), { objectMode: false });
      use(
        null,
        source.on('error', (error) => output.destroy(error)),
      );
    });
  }
  zip.end();
  return output;
}

export const IMAGE_FOLDER = 'images/';

export function imageFiles(institutionId: string, names: Iterable<string>): ArchiveFile[] {
  return Array.from(names, (name) => [
    IMAGE_FOLDER + name,
    async function* () {
      yield* (await loadImages({ institutionId, names: [name] })).values();
    },
  ]);
}
