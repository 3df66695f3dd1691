import { strFromU8, unzipSync } from 'fflate';

/** A zip's files as text, read by another library than the one that wrote it. */
export const unzip = (bytes) =>
  Object.fromEntries(
    Object.entries(unzipSync(new Uint8Array(bytes))).map(([name, file]) => [name, strFromU8(file)]),
  );
