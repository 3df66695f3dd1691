import { Problem } from '../../domain/problem.js';
import { escapeMarkdown } from '../passages/inline.js';
import type { Section } from '../passages/sections.js';
import { parseHtml } from '../passages/html-blocks.js';

const CUE = /^ *(?:(\d+):)?(\d\d?):(\d\d)[.,]\d+ *-->.*\n((?:.+\n?)*)/gm;
const SOUND = /\[[^\]]{1,30}\]|\{\\\w+\}|♪|^(?:>>|-) /g;
/** A passage ends at the first full stop past the shorter length, or at the longer. */
const LENGTHS = [1000, 1500] as const;

/** SRT and WebVTT, as running text located by the time at which it is said. */
export function readCaptions(text: string): Section[] {
  const stretches: { place: string; speech: string }[] = [];
  let previous = '';
  for (const [, hours, minutes, seconds, cue = ''] of text.matchAll(CUE)) {
    for (const line of cue.split('\n').map(spoken)) {
      // Automatic captions show each line twice as it scrolls up.
      if (line === '' || line === previous) continue;
      const last = stretches.at(-1);
      if (last && last.speech.length < LENGTHS[/[.!?。]$/.test(previous) ? 0 : 1]) {
        last.speech += ` ${line}`;
      } else {
        const start = Number(hours) > 0 ? `${Number(hours)}:${minutes}` : Number(minutes);
        stretches.push({ place: `${start}:${seconds}`, speech: line });
      }
      previous = line;
    }
  }
  if (!text.includes('-->')) {
    throw new Problem('invalid', 'Holds no timed captions. If it is a transcript, name it .txt.');
  }
  return stretches.map(({ place, speech }) => ({ place, blocks: [escapeMarkdown(speech)] }));
}

function spoken(line: string): string {
  const untagged = line.replace(/<\/?[a-z\d][^<>]*>/gi, '');
  const decoded = untagged.includes('&') ? parseHtml(untagged).textContent : untagged;
  return decoded.trim().replace(SOUND, '').replace(/\s+/g, ' ').trim();
}
