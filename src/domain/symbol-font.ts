// Symbol and Wingdings draw other signs in the places of ordinary letters: "m" in Symbol is μ.
// Files store the place, either as it is or moved up to U+F020-U+F0FF, and name the font beside it.

/** Stands for a sign that could not be read. */
export const UNREAD_SIGN = '\uFFFD';

/** Adobe's Symbol encoding, from place 0x20, 32 places a row. */
const SYMBOL = [
  ' !∀#∃%&∋()∗+,−./0123456789:;<=>?',
  '≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_',
  '‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼\uFFFD',
  UNREAD_SIGN.repeat(32),
  '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵',
  'ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓',
  '◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\uFFFD⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭\uFFFD',
].join('');

/** Runs of places, by the first of each. */
function places(runs: Record<number, string>): Map<number, string> {
  return new Map(
    Object.entries(runs).flatMap(([first, signs]) =>
      [...signs].map((sign, offset) => [Number(first) + offset, sign] as const),
    ),
  );
}

/** Of the picture fonts, only the bullets, ticks and arrows that stand in running text. */
const FONTS: [RegExp, Map<number, string>][] = [
  [/^(symbol( ?mt)?|standard ?symbols ?(l|ps))$/i, places({ 0x20: SYMBOL })],
  [
    /^wingdings(-regular)?$/i,
    places({
      0x20: ' ',
      0x4a: '☺😐☹',
      0x6c: '●❍■□',
      0x71: '❑❒⬧⧫◆❖⬥',
      0x81: '①②③④⑤⑥⑦⑧⑨⑩',
      0x8c: '❶❷❸❹❺❻❼❽❾❿',
      0x9e: '·•',
      0xa1: '○',
      0xa7: '▪◻',
      0xab: '★',
      0xd8: '➢',
      0xdf: '←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕',
      0xfb: '✗✓☒☑',
    }),
  ],
  [/^(wingdings ?[23]|webdings|mt ?extra|(itc )?zapf ?dingbats|marlett)$/i, places({ 0x20: ' ' })],
];

function signsOf(font: string): Map<number, string> | undefined {
  const name = (font.split(/[,;]/, 1)[0] ?? '').replace(/["']/g, '').trim();
  return FONTS.find(([names]) => names.test(name))?.[1];
}

/** `font` is a font's name, or a CSS `font-family` list, whose first name counts. */
export const isSymbolFont = (font: string): boolean => signsOf(font) !== undefined;

/**
 * What `text` shows when set in `font`, with `UNREAD_SIGN` for each sign that is not known.
 * Text in an ordinary font comes back as it is.
 */
export function fromSymbolFont(text: string, font: string): string {
  const signs = signsOf(font);
  if (!signs) return text;
  // A no-break space is a space in any font.
  return text.replace(
    /[!-~\u00A1-\u00FF\uF020-\uF0FF]/g,
    (stored) => signs.get(stored.charCodeAt(0) & 0xff) ?? UNREAD_SIGN,
  );
}
