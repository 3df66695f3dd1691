// A template cannot wait, so a long list would hold up the process. Past a number of rows, each
// leaves a place in the page instead, which is filled after other requests have had a turn.
import { letOthersRun } from '../domain/turns.js';

const ROWS_A_TURN = 150;
/** All other text is escaped, so nobody can type one. */
const PLACE = /<row-later (\d+)>/;

export class Rows {
  private left = ROWS_A_TURN;
  private readonly waiting: (() => string)[] = [];

  /** A row's HTML, or a place for it. */
  take(render: () => string): string {
    return this.left-- > 0 ? render() : `<row-later ${this.waiting.push(render) - 1}>`;
  }

  async fill(html: string): Promise<string> {
    if (this.left >= 0) return html;
    const pieces = html.split(PLACE);
    for (let at = 1; at < pieces.length; at += 2) {
      if (this.left <= 0) {
        await letOthersRun();
        this.left = ROWS_A_TURN;
      }
      pieces[at] = await this.fill(this.take(this.waiting[Number(pieces[at])]!));
    }
    return pieces.join('');
  }
}
