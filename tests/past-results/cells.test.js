import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { scanTable } from '#itemwise/formats/tables/scan';
import { table, workbook } from './saved.js';

async function rowsOf(bytes) {
  const [shown, exact] = [[], []];
  const onRow = (cells, _, values) => shown.push(cells) + exact.push(values);
  await scanTable(table(bytes), { wanted: '', recognise: () => onRow });
  return { shown, exact };
}

const optionsIn = async (name) => {
  const { shown } = await rowsOf(readFileSync(new URL(`cases/${name}.xlsx`, import.meta.url)));
  return shown.map((cells) => cells.slice(1, 4).join(' | '));
};

const inline = (runs, style = 0) => `<c s="${style}" t="inlineStr"><is>${runs}</is></c>`;
const run = (text, font) => `<r>${font ? `<rPr>${font}</rPr>` : ''}<t>${text}</t></r>`;
const underHeadings = (cells) =>
  `<row>${cells.map((_, at) => inline(`<t>h${at}</t>`)).join('')}</row><row>${cells.join('')}</row>`;

test('fractions, money, times and powers are read as the workbook shows them', async () => {
  assert.deepEqual(await optionsIn('xlsx-option-formats'), [
    '1/2 | 1/4 | 1/3',
    '$5.00 | $12.50 | $1,200.00',
    '9:30 | 12:00 | 15:00',
  ]);
  assert.deepEqual(await optionsIn('xlsx-superscript'), ['10³ | 10² | 10⁶']);
});

test('a number keeps its places, unit and notation, and its exact value beside them', async () => {
  const cases = [
    ['General', 2.7, '2.7', '2.7'],
    ['0.00', 2.7, '2.70', '2.7'],
    ['0.000', 2.7, '2.700', '2.7'],
    ['0.0', 9.81, '9.8', '9.81'],
    ['0.0&quot; kg&quot;', 3, '3.0 kg', '3'],
    ['0.00E+00', 6.022e23, '6.02E+23', '6.022e+23'],
    ['0.0%', 0.125, '12.5%', '12.5%'],
    ['# ??/??', 1.25, '1 1/4', '1.25'],
    ['#,##0;(#,##0)', -1200, '(1,200)', '-1200'],
    ['d mmmm yyyy', 44_633.5, '14 March 2026', '2026-03-14 12:00:00'],
    ['General', 202_600_123_456, '202600123456', '202600123456'],
  ];
  const each = (write) => cases.map(write).join('');
  const styles = `<styleSheet><numFmts>${each(([code], at) => `<numFmt numFmtId="${164 + at}" formatCode="${code}"/>`)}</numFmts><cellXfs>${each((_, at) => `<xf numFmtId="${164 + at}"/>`)}</cellXfs></styleSheet>`;
  const cells = cases.map(([, value], at) => `<c s="${at}"><v>${value}</v></c>`);
  const from1904 =
    '<workbook xmlns:r="r"><workbookPr date1904="1"/><sheets><sheet name="S" r:id="r0"/></sheets></workbook>';
  const parts = { 'styles.xml': styles, 'workbook.xml': from1904 };
  assert.deepEqual(await rowsOf(workbook({ S: underHeadings(cells) }, parts)), {
    shown: [cases.map((one) => one[2])],
    exact: [cases.map((one) => one[3])],
  });
});

test('raised, lowered and Symbol text is kept, whether a run or the cell has the font', async () => {
  const [up, down] = ['superscript', 'subscript'].map((to) => `<vertAlign val="${to}"/>`);
  const strings = [
    run('H') + run('2', down) + run('O', '<b/>'),
    run('8 ') + run('m', '<rFont val="Symbol"/>') + run('m'),
    run('2') + run('n', up) + run('+1', `<i/>${up}`),
    run('2') + run('nd', up),
  ];
  const cells = [
    ...strings.map((_, at) => `<c t="s"><v>${at}</v></c>`),
    inline('<t>W</t>', 1),
    inline(run('D') + run('H', '<rFont val="Arial"/>'), 1),
  ];
  const parts = {
    'sharedStrings.xml': `<sst>${strings.map((runs) => `<si>${runs}</si>`).join('')}</sst>`,
    'styles.xml':
      '<styleSheet><fonts><font><name val="Arial"/></font><font><name val="Symbol"/></font></fonts><cellXfs><xf fontId="0"/><xf fontId="1"/></cellXfs></styleSheet>',
  };
  assert.deepEqual((await rowsOf(workbook({ S: underHeadings(cells) }, parts))).shown, [
    ['H₂O', '8 μm', '2\\(^{n+1}\\)', '2nd', 'Ω', 'ΔH'],
  ]);
});
