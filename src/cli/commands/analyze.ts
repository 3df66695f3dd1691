import { Command } from 'commander';

export const analyzeCommand = new Command('analyze');
