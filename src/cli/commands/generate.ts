import { Command } from 'commander';

export const generateCommand = new Command('generate');
