import type { Command } from 'commander';

export const adminCommands: Command[] = [];
