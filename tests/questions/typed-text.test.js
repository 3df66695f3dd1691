import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { renderMarkdown } from '#itemwise/web/markdown';
import { asPlain, fromPlain, isPlain } from '#itemwise/web/questions/typed-text';

const words = (text) => text.replace(/\s+/g, ' ').trim();
const shown = (typed) =>
  parseHTML(`<div>${renderMarkdown(fromPlain(typed))}</div>`).document.firstChild;

test('plain text reads as it was typed, line by line', () => {
  for (const typed of [
    '2*3*4',
    '__init__',
    'a ~~b~~ &lt; C:\\*.txt',
    '5. first\n7. second',
    '# one\n- 3\n> 4',
    'a | b\n--|--',
    'x\n===',
  ]) {
    assert.equal(shown(typed).textContent.trim(), typed);
    assert.equal(shown(typed).querySelectorAll('br').length, typed.split('\n').length - 1);
    assert.equal(asPlain(fromPlain(typed)), typed);
  }
  const character = fc.constantFrom(...'ab1 \n*_~#-+>=|:.!&;<]\\');
  fc.assert(
    fc.property(fc.string({ unit: character, maxLength: 30 }), (text) => {
      const typed = text.trim();
      assert.equal(words(shown(typed).textContent), words(typed));
      assert.ok(isPlain(fromPlain(typed)));
    }),
    { seed: 7, numRuns: 3000 },
  );
});

test('maths and code work in plain text, and formatted text is not taken for plain', () => {
  const page = shown('So \\(a*b*c\\) and `x_1*`:\n```python\nprint(2*3*4)\n```\nis *24*');
  assert.ok(page.querySelector('math'));
  assert.deepEqual(
    [...page.querySelectorAll('code')].map((code) => code.textContent.trim()),
    ['x_1*', 'print(2*3*4)'],
  );
  assert.match(page.textContent, /is \*24\*/);
  assert.equal(isPlain('Which is **not** a tide?'), false);
});
