import { all, baseOf } from './quiz.js';

/** The confirmed objectives that their page shows. */
export const listed = (page) => all(page, '#objectives textarea').map((box) => box.textContent);

/** Pastes and confirms objectives, from any page of an instructor's. Gives all the course's ids. */
export async function confirmObjectives(page, texts) {
  const list = await page.browser.open(`${baseOf(page)}/objectives`);
  const confirmed = await (
    await list.submit('#paste', { text: texts.join('\n') })
  ).submit('#confirm');
  return all(confirmed, '[data-objective]').map((row) => row.getAttribute('data-objective'));
}
