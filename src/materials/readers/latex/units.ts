// Quantities as siunitx writes them.
import { MARKS } from '../../passages/marks.js';
import { pairs } from './commands.js';
import type { Macros } from './macros.js';
import { Tokens } from './tokens.js';

const PREFIXES = pairs(`yocto=y zepto=z atto=a femto=f pico=p nano=n micro=μ milli=m centi=c deci=d
  deca=da deka=da hecto=h kilo=k mega=M giga=G tera=T peta=P exa=E zetta=Z yotta=Y kibi=Ki mebi=Mi
  gibi=Gi tebi=Ti`);

const UNITS = pairs(`metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol
  candela=cd becquerel=Bq celsius=°C degreeCelsius=°C coulomb=C farad=F gray=Gy hertz=Hz henry=H
  joule=J katal=kat lumen=lm lux=lx newton=N ohm=Ω pascal=Pa radian=rad siemens=S sievert=Sv
  steradian=sr tesla=T volt=V watt=W weber=Wb astronomicalunit=au bel=B dalton=Da day=d decibel=dB
  degree=° electronvolt=eV hectare=ha hour=h litre=L liter=L arcminute=′ minute=min arcsecond=″
  neper=Np tonne=t percent=% %=% angstrom=Å bar=bar barn=b knot=kn mmHg=mmHg bit=bit byte=B
  atomicmassunit=u molar=M mu=μ textmu=μ Omega=Ω $=$`);

/** The short names, such as \km and \uL. */
const ABBREVIATION = /^[fpnumcdhkMGT]?(m|g|s|mol|A|[lL]|Hz|N|Pa|ohm|V|W|Wh|J|eV|F|H|K|C|T|B)$/;
const POWERS_AFTER = pairs('squared=2 cubed=3');
const POWERS_BEFORE = pairs('square=2 cubic=3');

const raised = (power: string): string =>
  /^-?\d+$/.test(power)
    ? power.replace(/./g, (digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)] ?? '⁻')
    : `^(${power})`;

function unitText(source: string[], macros: Macros): string {
  const tokens = new Tokens(source, macros.budget);
  const factors: { text: string; below: boolean }[] = [];
  let next = { prefix: '', power: '', below: false };
  let typing = false;
  const append = (text: string): void => void (factors.at(-1) && (factors.at(-1)!.text += text));
  const add = (unit: string): void => {
    factors.push({ text: next.prefix + unit + next.power, below: next.below });
    next = { prefix: '', power: '', below: false };
  };
  for (let token = tokens.next(); token !== undefined; token = tokens.next()) {
    const name = token.startsWith('\\') ? token.slice(1) : '';
    const wasTyping: boolean = typing;
    typing = false;
    if (/^([ .~]|\\(cdot|[, ;]))$/.test(token)) continue;
    if (/^([{}]|\\(text|mathrm))$/.test(token)) typing = wasTyping;
    else if (name === 'per') next.below = true;
    else if (PREFIXES.has(name)) next.prefix += PREFIXES.get(name);
    else if (POWERS_BEFORE.has(name)) next.power = raised(POWERS_BEFORE.get(name)!);
    else if (name === 'raiseto') next.power = raised(tokens.name());
    else if (POWERS_AFTER.has(name)) append(raised(POWERS_AFTER.get(name)!));
    else if (name === 'tothe' || token === '^') append(raised(tokens.name()));
    else if (name === 'of' || token === '_') append(`(${tokens.name()})`);
    else if (name !== '' && !UNITS.has(name) && macros.expand(token, tokens)) typing = wasTyping;
    else if (name === '' || /^(text)?mu$/.test(name)) {
      (wasTyping || token === '/' ? append : add)(UNITS.get(name) ?? token);
      typing = true;
      if (name !== '') tokens.skipSpace();
    } else {
      const short = ABBREVIATION.test(name) ? name.replace(/^u/, 'μ').replace('ohm', 'Ω') : null;
      (wasTyping ? append : add)(UNITS.get(name) ?? short ?? MARKS.command);
    }
  }
  const side = (below: boolean): string[] =>
    factors.filter((factor) => factor.below === below).map(({ text }) => text);
  const [over, under] = [side(false).join('·') + next.prefix, side(true)];
  if (under.length === 0) return over;
  return `${over || '1'}/${under.length > 1 ? `(${under.join('·')})` : under[0]}`;
}

const IN_NUMBERS = pairs(
  '\\pm=± \\times=× \\pi=π \\approx=≈ \\sim=∼ \\le=≤ \\leq=≤ \\ge=≥ \\geq=≥',
);

function numberText(source: string[], macros: Macros): string {
  return macros
    .expanded(source)
    .filter((token) => !/^([ {}]|\\,)$/.test(token))
    .map((token) => (token.startsWith('\\') ? (IN_NUMBERS.get(token) ?? MARKS.command) : token))
    .join('')
    .replace(/\+-|±/g, ' ± ')
    .replace(/(?<=\d)x(?=\d)/g, ' × ')
    .replace(/^(.*?)[eEdD]\+?(-?)0*(\d+)$/, (_, digits: string, sign: string, power: string) => {
      const factor = digits.includes('±') ? `(${digits})` : digits;
      return `${/\d/.test(factor) ? `${factor} × ` : factor}10${raised(sign + power)}`;
    });
}

const COMMAND = /^\\(?:(SI|qty|num)(range|list|product)?|si|unit|ang)$/;

/** Reads a quantity as plain text, or gives undefined if `command` begins none. */
export function quantityText(command: string, tokens: Tokens, macros: Macros): string | undefined {
  const [found, family, form] = COMMAND.exec(command) ?? [];
  // In the physics package, \qty(x) is a pair of brackets.
  if (!found || !/^[{[]$/.test(tokens.peek() ?? '')) return undefined;
  const option = tokens.optional();
  const number = (): string => numberText(tokens.argument(), macros);
  if (option && tokens.peek() !== '{') return void tokens.putBack(['[', ...option, ']']);
  if (command === '\\ang') {
    const parts = number().split(';');
    return parts.map((part, place) => part && part + ('°′″'[place] ?? '')).join('');
  }
  if (!family) {
    // The units package puts the number in brackets: \unit[5]{kg}.
    const amount = option && !option.includes('=') ? `${numberText(option, macros)} ` : '';
    return amount + unitText(tokens.argument(), macros);
  }
  const numbers = form === 'range' ? [number(), number()] : number().split(';');
  const before = family === 'SI' ? unitText(tokens.optional() ?? [], macros) : '';
  const unit = family === 'num' ? '' : unitText(tokens.argument(), macros);
  const space = /^[°′″]?$/.test(unit) ? '' : ' ';
  return numbers.map((one) => before + one + space + unit).join(form === 'range' ? ' to ' : ', ');
}
