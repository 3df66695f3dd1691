import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createSearch, findQuote } from '#itemwise/materials/search';
import { plainText, sentences, terms, words } from '#itemwise/materials/words';

test('words are found in any script', () => {
  assert.deepEqual(words('Ohm’s law: 3.5 Ω, ﬁne-grained'), [
    'ohm',
    'law',
    '3.5',
    'ω',
    'fine',
    'grained',
  ]);
  assert.deepEqual(words('कोशिका जीवन'), ['कोशिका', 'जीवन']);
  assert.ok(words('細胞は生物の基本単位です').includes('生物'));
});

test('terms ignore function words, inflection and accents', () => {
  assert.deepEqual(terms('The rivers are flooding a café'), terms('river flooded cafe'));
});

test('sentences survive abbreviations, initials, maths and list numbers', () => {
  const expected = [
    '1. Dr. Ada B. Reyes takes vitamin C.',
    'It helps, e.g. **Iron** uptake.',
    'Is \\(a. B\\) so?',
    '是的。',
    '好',
  ];
  assert.deepEqual(sentences(expected.join(' ')), expected);
});

test('sentences lose nothing and are exact substrings', () => {
  const piece = fc.constantFrom(
    'A',
    'b',
    '. ',
    '?',
    '\n',
    ' ',
    '\\(',
    '\\)',
    '`',
    '。',
    'e.g',
    '𝒳',
  );
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 60 }), (text) => {
      const found = sentences(text);
      assert.ok(found.every((sentence) => text.includes(sentence)));
      assert.equal(found.join('').replace(/\s/g, ''), text.replace(/\s/g, ''));
    }),
    { seed: 1 },
  );
});

test('plain text drops Markdown and keeps maths and blanks', () => {
  assert.equal(
    plainText('# Title\n\n- **a** \\(x_1*y*z_2\\)\n- [b](http://x.test) ____'),
    'Title\na \\(x_1*y*z_2\\)\nb ____',
  );
});

const documents = [
  {
    path: 'rivers.md',
    passages: [
      {
        locator: 'Deltas',
        text: 'Rivers slow down. A **delta** forms where sediment settles. Then it grows.',
      },
      { locator: 'Floods', text: 'Rivers flood in spring.' },
    ],
  },
];

test('search puts the passage with the rarer words first', () => {
  const found = createSearch(documents)('river sediments', 5);
  assert.deepEqual(
    found.map(({ locator }) => locator),
    ['Deltas', 'Floods'],
  );
});

test("a quote is found through case and markup, and comes back in the passage's own text", () => {
  assert.deepEqual(findQuote(documents, 'a delta forms  where sediment settles'), {
    path: 'rivers.md',
    locator: 'Deltas',
    quote: 'A **delta** forms where sediment settles.',
  });
  assert.equal(findQuote(documents, 'A delta forms where sediment erodes.'), null);
  assert.equal(findQuote(documents, '...'), null);
});
