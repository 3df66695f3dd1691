import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createChecker } from '#itemwise/authoring/check-items';
import { findFlaws } from '#itemwise/authoring/flaws/find-flaws';
import { lettered } from '#itemwise/authoring/model/prompt';
import { asExample } from '#itemwise/authoring/model/writer';
import { imageNameOf, imageReference, imagesIn } from '#itemwise/domain/images';
import { shuffledPositions } from '#itemwise/domain/option-order';
import { seededRandom } from '#itemwise/domain/random';
import { renderMarkdown } from '#itemwise/web/markdown';
import { parseHtml } from '#itemwise/sandbox/client/html';
import { png } from '../../support/bank-files.js';

const image = (shade, alt) => imageReference({ name: imageNameOf(png(shade, 4, 4)), alt });
const question = (stem, ...options) => ({ stem, options, answer: 0 });
const rulesOf = (...questions) =>
  findFlaws(questions).map((flaws) => flaws.map(({ rule }) => rule));

function ordersOf(...options) {
  const random = seededRandom(3);
  const deal = () => shuffledPositions({ stem: 'Which?', options }, random).join('');
  return [...new Set(Array.from({ length: 100 }, deal))].sort();
}

test('options that depend on their place keep it, and the rest are shuffled', () => {
  assert.equal(ordersOf('sand', 'silt', 'above sea level').length, 6);
  assert.deepEqual(ordersOf('True', 'False'), ['01']);
  assert.deepEqual(ordersOf('sand', 'silt', 'All of the above', 'None of these.'), [
    '0123',
    '1023',
  ]);
  assert.deepEqual(ordersOf('sand', 'silt', 'Both of the above', 'clay'), ['0123', '1023']);
  assert.deepEqual(ordersOf('arena', 'limo', 'Todas las anteriores'), ['012', '102']);
  assert.deepEqual(ordersOf('sand', 'silt', 'clay', 'Both A and C'), ['0123']);
});

test("an image's name and description are no words of the question", () => {
  const long = 'A long, layered and always very detailed description of the outcrop';
  const stem = `Which layered outcrop is shown below?\n\n${image(0, 'Not a map')}`;
  assert.deepEqual(rulesOf(question(stem, image(1, long), image(2, 'Sand'), image(3, 'Sand'))), [
    [],
  ]);
  assert.deepEqual(rulesOf(question(stem, image(1, 'Sand'), image(1, 'Sand'))), [
    ['duplicate-options'],
  ]);

  const about = (shade, asked) =>
    question(`${asked} ${image(shade, long)}`, 'basalt', 'shale', 'chalk');
  assert.deepEqual(
    rulesOf(
      about(0, 'Name this rock.'),
      about(1, 'Name this rock.'),
      about(0, 'Which weathers slowest here?'),
      about(0, 'Name the rock.'),
    ),
    [[], [], [], ['duplicate-item']],
  );
});

test('an image with no description, or kept elsewhere, is a finding', () => {
  const flawsWith = (text) => rulesOf(question(`Which rock? ${text}`, 'basalt', 'shale'))[0];
  assert.deepEqual(flawsWith(image(0, '')), ['missing-alt-text']);
  assert.deepEqual(flawsWith(image(0, 'IMG_0042.jpg')), ['missing-alt-text']);
  assert.deepEqual(flawsWith('![A rock](https://example.org/rock)'), ['linked-image']);
  assert.deepEqual(flawsWith('`![A rock](rock.png)`'), []);
});

test('the answerer gives no opinion on an image, and a prompt gets its description', () => {
  const text = 'Shale is the rock that forms from mud.';
  const check = createChecker([{ path: 'a.md', passages: [{ locator: 'p. 1', text }] }]);
  const plain = question('Which rock forms from mud?', 'basalt', 'shale');
  const shown = { ...plain, stem: `${plain.stem} ${image(0, 'A dark rock')}` };
  assert.equal(check([plain])[0].suggestedAnswer, 1);
  assert.equal(check([shown])[0].suggestedAnswer, null);
  for (const prompt of [lettered(shown), asExample(shown)])
    assert.match(prompt, /mud\? \[image: A dark rock\]/);
});

test('any description reaches the page as the alt text of one image', () => {
  const property = fc.property(
    fc.string({ unit: fc.constantFrom(...'ab \\[]()<>&"*_`!;#~') }),
    (alt) => {
      const reference = image(0, alt);
      const wanted = alt.replace(/\s+/g, ' ').trim();
      assert.deepEqual(
        imagesIn(reference).map((found) => found.alt),
        [wanted],
      );
      const { body } = parseHtml(`<html><body>${renderMarkdown(reference)}</body></html>`);
      assert.deepEqual(
        [...body.childNodes].map((node) => node.getAttribute('alt')),
        [wanted],
      );
    },
  );
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test('a remote image stays text', () => {
  for (const address of [
    'https://example.org/a.png',
    '//example.org/a.png',
    'data:image/png;base64,AAAA',
    'image:../a.png',
  ])
    assert.doesNotMatch(renderMarkdown(`![a](${address})`), /<img/);
});
