// Flaws that make a question confusing, or unfit to stand alone in a shuffled quiz.
import { isAllOfTheAbove, isNoneOfTheAbove, namesOtherOptions } from '../../domain/option-order.js';
import { plainText, sentences } from '../../materials/words.js';
import { optionNames, positionsWhere, type Rule } from './flaw.js';

export const allOfTheAbove: Rule = ({ options }) =>
  options.some(isAllOfTheAbove)
    ? '“All of the above” can be chosen or ruled out on partial knowledge. Replace it with an answer of its own.'
    : null;

export const noneOfTheAbove: Rule = ({ options }) =>
  options.some(isNoneOfTheAbove)
    ? '“None of the above” does not show whether a student knows the right answer. Replace it with an answer of its own.'
    : null;

export const optionsReferToEachOther: Rule = (question) => {
  const positions = positionsWhere(question.options, (_, position) =>
    namesOtherOptions(question, position),
  );
  return positions.length > 0
    ? `Other options are referred to by letter in ${optionNames(positions)}, so this question's options cannot be shuffled. Write each option so that it stands alone.`
    : null;
};

/** Emphasis, quotations and code: a negative word inside one is marked, or is not the asker's. */
const SET_APART =
  /\*{1,3}[^*\n]+\*{1,3}|\b_{1,2}[^_\n]+_{1,2}\b|<(b|u|i|em|strong)>[^<]*<\/\1>|`[^`]*`|“[^“”]*”|"[^"]*"/g;
/** Only a negative that turns the question round: "which is not", but not "cells that do not". */
const REVERSALS = [
  /(?:^|, |\b(?:in|of|for|to) )(?:[Ww]hich|[Ww]hat|[Ww]ho)\b(?:(?!\b(?:that|which|who|why|when|if|because|but|most|where)\b)[^,;?]){0,120}?\b(not|cannot|never|\w+n['’]t|(?<!at )least|incorrect|untrue|false(?! [a-z]+tive))\b/,
  /\b(?:[Aa]ll|[Ee]ach|[Ee]very)\b.{0,200}\b(except)\b(?: for| which(?: one)?)?[\s\\_:.?…]*$/,
  /\b(?:Select|Choose|Identify|Pick|Mark)\b.{0,80}?\b(not|incorrect|false)\b/,
  /\b(?:is|are|does|do|can) ?(not)\b(?: \w+){0,2}(?: which\b|:$| _{3,}\.?$)/,
];

function plainReversalIn(stem: string): string | undefined {
  const parts = sentences(stem.replace(SET_APART, 'X'));
  const asked = parts.findLast((part) => part.endsWith('?')) ?? parts.at(-1) ?? '';
  if (/true or false/i.test(asked)) return undefined;
  return REVERSALS.map((pattern) => pattern.exec(asked)?.[1]).find(Boolean);
}

/** The negative word that turns a question round, whether or not it is emphasised. */
export function reversalIn(stem: string): string | undefined {
  const unmarked = plainText(stem.replace(/<\/?(?:b|u|i|em|strong)>/g, ''));
  return plainReversalIn(unmarked.replace(/\b[A-Z'’]{3,}\b/g, (word) => word.toLowerCase()));
}

export const unmarkedNegation: Rule = ({ stem }) => {
  const negative = plainReversalIn(stem);
  return negative
    ? `The question turns on “${negative}”, which is easy to miss. Ask it positively, or put the word in bold or capitals.`
    : null;
};

const LOGISTICS = new RegExp(
  `\\b(?:${[
    'syllabus',
    'office hours?',
    'teaching assistants?',
    'extra credit',
    'academic (?:integrity|honesty|misconduct)',
    '(?:late|attendance|grading|make-?up|course|regrade) (?:polic(?:y|ies)|submissions?|work|penalt(?:y|ies)|exams?|grades?|website|schedule)',
    '(?:your|the) (?:final|overall|course) grade',
    '(?:homework|assignments?|problem sets?|essays?|papers?|projects?|reports?|quiz(?:zes)?)(?: \\d+)?(?: is| are)? (?:due(?! to)|graded|handed in|turned in)',
    '(?:when|where|what (?:day|date|time|room)) (?:is|are|will|does|do) (?:the |our )?(?:final exam|midterm|exams?|lectures?|class meet|labs? meet)',
    '(?:required|recommended) (?:textbook|reading)s?',
    '(?:instructor|professor|textbook|prerequisites?|exams|credits) (?:of|for|in) this (?:course|class)',
  ].join('|')})\\b`,
  'i',
);

/** The words, if any, that show a text is about running the course and not about its subject. */
export function logisticsIn(text: string): string | undefined {
  return LOGISTICS.exec(text)?.[0];
}

export const courseLogistics: Rule = ({ stem }) => {
  const found = logisticsIn(stem);
  return found
    ? `This asks about how the course is run (“${found}”), not about its subject. Replace it with a question on the material.`
    : null;
};

const EXHIBIT =
  '(?:figure|table|diagram|graph|chart|map|image|picture|photograph|illustration|cartoon)';
const SHOWN_HERE = new RegExp(
  `\\b(?:${EXHIBIT}s? (?:shown|above|below|provided|on the (?:left|right))|(?:above|following|accompanying|attached) ${EXHIBIT}|(?:according to|refer(?:ring)? to|shown in|based on|see|use|using) the ${EXHIBIT}(?! of)|(?:shown|pictured) (?:above|below|here))\\b`,
  'i',
);
const KEPT_ELSEWHERE =
  /\b(?:(?:figure|fig\.|table|exhibit|slide|appendix) (?:\d+(?:[.-]\d+)*|[A-Z](?! ?[a-z]))|on page \d+|(?:[zt]|chi-squared?|normal|statistical)[- ]tables?|(?:previous|preceding) (?:question|slide|problem))\b/i;
/** An image or its description, a table, code, displayed maths, or a further paragraph. */
const HOLDS_EXHIBIT = /\uFFFC|!\[|<img|<table|\[image|\|.*\||```|\\\[|\S *\n\s*\S.*\n\s*\S/i;

export const outsideReference: Rule = ({ stem, options }) => {
  const found = [SHOWN_HERE, KEPT_ELSEWHERE]
    .map((pattern) => pattern.exec(stem)?.[0])
    .find(Boolean);
  return found &&
    !HOLDS_EXHIBIT.test(stem) &&
    !options.some((option) => /\uFFFC|!\[|<img/.test(option))
    ? `The question refers to something students will not have in front of them (“${found}”). Put what they need into the question, or remove the reference.`
    : null;
};
