import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseFile } from '#itemwise/materials/readers/index';
import { passagesOf, reading, saved, textOf } from './fixtures.js';

const { raw } = String;
const read = (source) => reading({ 'a.tex': source });

async function expectEach(examples, notices = /^$/) {
  for (const [source, expected] of examples) {
    const found = await read(`So ${source} it is`);
    assert.equal(found.text, `So ${expected} it is`.replace('  ', ' '), source);
    assert.match(found.notices, notices, source);
  }
}

test('quantities keep their units and both ends', async () => {
  assert.match(await textOf(saved('sound.tex')), /343 m\/s when the air is at 20 °C.*10 s to 20 s/);
  await expectEach([
    [raw`\qty[mode=text]{9.81}{\metre\per\second\squared}`, '9.81 m/s²'],
    [raw`\SI{4.2}{\kilo\joule\per\kilogram\per\kelvin}`, '4.2 kJ/(kg·K)'],
    [raw`\SI{1.5e-3}{kg.m^{-3}} or \SI{5}{\mu m}`, '1.5 × 10⁻³ kg·m⁻³ or 5 μm'],
    [raw`\qtylist{1;2}{\uL}, \numrange{3}{4}, \ang{12;30}`, '1 μL, 2 μL, 3 to 4, 12°30′'],
    [raw`\DeclareSIUnit\mile{mi}\SI{60}{\mile\per\hour}`, '60 mi/h'],
    [raw`\unit[5]{km/h}, 50\,\textmu g`, '5 km/h, 50 μg'],
    [raw`$v = \SI{3}{\percent}$`, raw`\(v = \text{3 \%}\)`],
  ]);
});

test('an unknown command or unit is marked, and its numbers stay apart', async () => {
  await expectEach(
    [
      [raw`\between{10}{20}`, '�10 20'],
      [raw`\SI{3}{\furlong}`, '3 �'],
    ],
    /TeX commands are not known/,
  );
});

test('overlays give what is shown, and columns stay apart', async () => {
  assert.match(
    await textOf(saved('phases.tex')),
    /water is a liquid\.\n\nIce .* sublimation\n\nVapour/,
  );
  await expectEach([
    [raw`\alt<2->{14}{0}`, '14'],
    [raw`\alt{14}{0}<2>`, '14'],
    [raw`$\temporal<2>{1}{2}{3}$`, raw`\({2}\)`],
    [raw`\only<1>{14}\only<2>{0}`, '14 ; 0'],
    [raw`\only<0>{secret}\invisible{secret}`, ''],
  ]);
});

test('code on one line ends on that line', async () => {
  const slides = await passagesOf(saved('shell.tex'));
  assert.equal(slides.length, 3);
  assert.match(slides[0].text, /```\nls -l notes\n```/);
  const source = raw`Run \begin{lstlisting}[1, 2]\end{lstlisting} and \begin{minted}[linenos]{c}i++;\end{minted} \textbf{now}.`;
  assert.equal(
    (await read(source)).text,
    'Run\n\n```\n[1, 2]\n```\n\nand\n\n```\ni++;\n```\n\n**now**.',
  );
});

test('conditions that the files settle are followed', async () => {
  await expectEach([
    [raw`\def\student{}\ifdefined\student blank\else secret\fi`, 'blank'],
    [raw`\def\level{2}\ifnum\level>1 blank\else secret\fi`, 'blank'],
    [raw`\newcounter{v}\setcounter{v}{2}\ifcase\value{v} secret\or secret\or blank\fi`, 'blank'],
    [raw`\def\a{x}\def\b{x}\unless\ifx\a\b secret\else blank\fi`, 'blank'],
    [raw`\newtoggle{key}\iftoggle{key}{secret}{blank}`, 'blank'],
    [raw`\def\copy{class}\ifthenelse{\equal{\copy}{class}}{blank}{secret}`, 'blank'],
    [raw`\excludecomment{key}\begin{key}secret\end{key}`, ''],
    [raw`\documentclass{exam}\begin{document}So \begin{solution}secret\end{solution}`, ''],
  ]);
});

test('a condition that they do not settle gives neither branch, nor what it defines', async () => {
  await expectEach(
    [
      [raw`\ifdefined\student blank\else secret\fi`, '�'],
      [raw`\ifnum\version=1 blank\else secret\fi`, '�'],
      [raw`\ifhandout blank\else secret\fi`, '�'],
      [
        raw`\ifx\key\undefined\newcommand{\ans}[1]{}\else\newcommand{\ans}[1]{#1}\fi{} and \ans{secret}`,
        '� and �',
      ],
      [raw`\newif\ifkey\ifdefined\x\keytrue\fi{} and \ifkey blank\else secret\fi`, '� and �'],
    ],
    /only TeX can decide/,
  );
});

test('a whole slide under such a condition is named in a notice', async () => {
  const slide = (text) => raw`\begin{frame}${text}\end{frame}`;
  const { text, notices } = await read(
    raw`${slide('Ask')}\ifdefined\class\else${slide('secret')}\fi`,
  );
  assert.equal(text, 'Ask\n\n�');
  assert.match(notices, /only TeX can decide is left out \(between slides\)/);
});

test('numbers in labels, boxes and arguments are neither lost nor fused', async () => {
  await expectEach([[raw`10\hspace{1em}20\makebox[1cm]{30}`, '10 20 30']]);
  const source = raw`\begin{range}{10}{20}\end{range}\begin{description}\item[1859] Origin\end{description}`;
  assert.equal((await read(source)).text, '10 20\n\n- **1859**: Origin');
});

test('any run of TeX is read or refused with a true reason', async () => {
  const piece = fc.constantFrom(
    ...raw`{ } [ ] $ < > = 1 ; a \a \def \let \ifnum \ifx \ifcase \or \else \fi \unless \ifthenelse \equal \SI \ang \per \alt \only \begin{frame} \end{frame} \begin{verbatim} \newcommand \setcounter #1`.split(
      ' ',
    ),
  );
  const readsOrRefuses = async (pieces) => {
    const { reason = '' } = await parseFile({
      path: 'a.tex',
      bytes: Buffer.from(pieces.join(' ')),
      macros: [],
    });
    assert.doesNotMatch(reason, /^Damaged/);
  };
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 30 }), readsOrRefuses),
    { seed: 18, numRuns: 200 },
  );
});
