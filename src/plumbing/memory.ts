import { totalmem } from 'node:os';

/** The memory that Itemwise may use: its container's or service's cap, or else the machine's. */
export const memoryBytes = (): number =>
  Math.min(totalmem(), process.constrainedMemory() || Infinity);
