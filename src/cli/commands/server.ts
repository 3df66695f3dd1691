import type { Command } from 'commander';

export const serverCommands: Command[] = [];
