// Flaws that let a student find the key without knowing the subject.
import {
  isStopWord,
  MATHS,
  plainText,
  sentences,
  stem,
  terms,
  words,
} from '../../materials/words.js';
import { sensesOf } from '../wordnet.js';
import { BLANK, distractorsOf, keyOf, optionNames, positionsWhere, type Rule } from './flaw.js';

/** A key that is longest by less than this does not stand out. */
const STANDOUT_RATIO = 1.5;
const STANDOUT_CHARACTERS = 15;

function visibleLength(option: string): number {
  return plainText(option).replace(MATHS, (tex) =>
    tex.replace(/\\[a-z]+/gi, 'x').replace(/[\\{}^_ ]/g, ''),
  ).length;
}

export const longestKey: Rule = (question) => {
  const key = visibleLength(keyOf(question));
  const next = Math.max(0, ...distractorsOf(question).map(visibleLength));
  return key >= next * STANDOUT_RATIO && key >= next + STANDOUT_CHARACTERS
    ? `The key is much longer than every other option (${key} characters against at most ${next}), which gives it away. Shorten it, or add as much detail to the others.`
    : null;
};

const QUESTION_WORDS = new Set(
  terms(
    'following statement best describes true correct example called known term used type kind make main likely first two three',
  ),
);

export const stemWordInKey: Rule = (question) => {
  // A long lead-in, such as a quoted source, is meant to be matched with the options.
  const asked = new Set(terms(sentences(question.stem.replace(MATHS, ' ')).slice(-3).join(' ')));
  const echoesIn = (option: string): string[] =>
    words(option.replace(MATHS, ' ')).filter(
      (word) =>
        /^\p{L}{4,}$/u.test(word) &&
        !isStopWord(word) &&
        asked.has(stem(word)) &&
        !QUESTION_WORDS.has(stem(word)),
    );
  const inKey = [...new Set(echoesIn(keyOf(question)))];
  const others = distractorsOf(question);
  // If a wrong option repeats as much, matching words does not lead to the key.
  if (others.some((option) => new Set(echoesIn(option)).size >= inKey.length)) return null;
  const elsewhere = others.flatMap(words);
  const cue = inKey.find((word) => !elsewhere.some((other) => other.startsWith(stem(word))));
  return cue
    ? `“${cue}” repeats a word of the question and is only in the key, which points to it. Reword the question or the key, or use the word in a wrong option too.`
    : null;
};

const ABSOLUTE =
  /\b(?:always|never|invariably|absolutely|without exception|under no circumstances|in (?:all|every) cases?)\b/i;
/** Often part of a plain fact, so one of these alone is no cue. */
const SWEEPING =
  /(?<!\b(?:not|almost|nearly) )\b(?:all|every(?:one|thing)?|only|none|nothing|nobody|completely|entirely|totally|solely|exclusively|impossible)\b(?!-| of (?:the above|these))/i;

export const absoluteTerms: Rule = (question) => {
  const absoluteIn = (option: string): string | undefined =>
    words(option).length > 2 ? (ABSOLUTE.exec(option) ?? SWEEPING.exec(option))?.[0] : undefined;
  if (absoluteIn(keyOf(question)) || /\bI+ only\b/.test(question.options.join(' '))) return null;
  const positions = positionsWhere(question.options, (option) => absoluteIn(option) !== undefined);
  const worded = positions.map((position) => question.options[position] ?? '');
  if (worded.length < 2 && !worded.some((option) => ABSOLUTE.test(option))) return null;
  const found = [...new Set(worded.map((option) => `“${absoluteIn(option)?.toLowerCase()}”`))];
  return `Students learn to rule out absolute wording such as ${found.join(', ')} in ${optionNames(positions)}. Remove it or soften it.`;
};

/** Null where spelling does not settle the sound: initials, numbers, "u", "h", "eu" and "one". */
function articleFor(option: string): 'a' | 'an' | null {
  if (
    !/^[A-Za-z][a-z]{2}/.test(option) ||
    /^(?:u[^lmnp]|uni|eu|on[ec]|h(?:our|on|eir|erb))/i.test(option)
  )
    return null;
  return /^[aeiou]/i.test(option) ? 'an' : 'a';
}

/** Null unless the option is a short noun phrase whose number is plain. */
function numberOf(option: string): 'singular' | 'plural' | null {
  const parts = words(option);
  const noun = parts.at(-1) ?? '';
  if (parts.length > 3 || /[,;]/.test(option) || parts.slice(1).some(isStopWord)) return null;
  const senses = sensesOf(noun, 'noun');
  if (senses.length === 0) return null;
  if (!senses.some((sense) => sense.words.includes(noun))) return 'plural';
  return /[sai]$/.test(noun) ? null : 'singular';
}

export const grammaticalCue: Rule = ({ stem: asked, options, answer }) => {
  const [before = '', after = ''] = plainText(asked).split(BLANK);
  const texts = options.map(plainText);
  const article = /(?:(?<!\ba(?: or |\/))\ban?|(?<=^|[.?!] )An?)(?=[\s:.…]{0,5}$)/
    .exec(before)?.[0]
    .toLowerCase();
  if (article) {
    const misfits = positionsWhere(texts, (text) => (articleFor(text) ?? article) !== article);
    if (misfits.length > 0 && !misfits.includes(answer)) {
      return `“${article}” before the answer does not fit ${optionNames(misfits)}, so grammar alone rules that out. Write “a(n)”, or move the article into the options.`;
    }
  }
  const verb = /(?:^|[.?!] )(?:The )?$/.test(before)
    ? /^ (is|was|has|are|were|have)\b/.exec(after)?.[1]
    : undefined;
  const cue =
    verb ??
    article ??
    /\b(these|several|many|are (?:called|known as|termed))[\s:.…]{0,5}$/.exec(before)?.[1];
  if (!cue) return null;
  const needed = /^(?:an?|is|was|has)$/.test(cue) ? 'singular' : 'plural';
  const misfits = positionsWhere(texts, (text) => (numberOf(text) ?? needed) !== needed);
  return misfits.length > 0 && numberOf(texts[answer] ?? '') === needed
    ? `“${cue}” calls for a ${needed} answer, so grammar alone rules out ${optionNames(misfits)}. Make every option ${needed}.`
    : null;
};

const BETWEEN_PARTS = /[,;] | (?:and|or|but|while|whereas|because|so|then) /i;

/** As in "pen and ink", "pen and chalk", "pen and wax", "brush and ink". */
export const convergentKey: Rule = ({ options, answer }) => {
  const parts = options.map((option) =>
    plainText(option)
      .split(BETWEEN_PARTS)
      .map((part) =>
        part
          .toLowerCase()
          .replace(/^(?:(?:and|or|but|an?|the) )+|\.$/g, '')
          .trim(),
      ),
  );
  const holders = (part: string): number => parts.filter((some) => some.includes(part)).length;
  const shared = (some: string[]): number =>
    some.reduce((sum, part) => sum + holders(part), 0) / some.length;
  const key = parts[answer] ?? [];
  const converges =
    key.length > 1 &&
    key.every((part) => holders(part) > 1) &&
    parts.every((some) => some === key || shared(some) < shared(key));
  return converges
    ? 'The key is made of the parts that the other options repeat most, so counting them finds it. Use each part equally often.'
    : null;
};
