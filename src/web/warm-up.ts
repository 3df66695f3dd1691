import { compileTemplates } from './templates.js';

/** What a page would otherwise do at its first view, while everybody else waited. */
export async function warmUp(): Promise<void> {
  compileTemplates();
  await import('../reports/charts/quiz-charts.js');
}
