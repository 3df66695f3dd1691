import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { escapeHtml } from '../../domain/plain-text.js';

export const COLOURS = {
  main: '#14606b',
  soft: '#9cc7cc',
  second: '#b45309',
  fault: '#a3261c',
  quiet: '#55636e',
};

/** An SVG image, and what it shows in words. */
export interface Chart {
  svg: string;
  summary: string;
}

interface Drawn {
  outerHTML: string;
  querySelectorAll(selector: string): Iterable<Drawn>;
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  remove(): void;
  scale(name: 'x' | 'y'): { apply(value: number): number };
}

const { document } = parseHTML('<html></html>');

/** Charts are drawn narrow, so that their text can still be read on a phone. */
function plot(options: Plot.PlotOptions): Drawn {
  const frame = { width: 400, height: 230, marginTop: 28, marginBottom: 42, marginRight: 24 };
  const svg = Plot.plot({ ...frame, ...options, document, className: 'chart' }) as Drawn;
  // Pages allow no <style> element, and the image has one label in place of one for each mark.
  for (const style of svg.querySelectorAll('style')) style.remove();
  for (const mark of svg.querySelectorAll('[aria-label]')) mark.removeAttribute('aria-label');
  svg.setAttribute('role', 'img');
  svg.setAttribute('font-size', '12');
  return svg;
}

function labelled(svg: Drawn, summary: string): string {
  svg.setAttribute('aria-label', summary);
  return svg.outerHTML;
}

export const draw = (summary: string, options: Plot.PlotOptions): Chart => ({
  svg: labelled(plot(options), summary),
  summary,
});

type Point = [x: number, y: number];

/** For charts that come by the hundred, each a line and some dots: the axes are plotted once. */
export function onSameAxes(
  options: Plot.PlotOptions,
): (summary: string, line: Point[], dots: Point[]) => Chart {
  const axes = plot(options);
  const scales = [axes.scale('x'), axes.scale('y')];
  const [opening, closing] = labelled(axes, '\0')
    .replace(/<\/svg>$/, '')
    .split('\0');
  const place = (point: Point): string[] =>
    point.map((value, axis) => scales[axis]!.apply(value).toFixed(1));
  return (summary, line, dots) => {
    const path = `<polyline points="${line.map(place).join(' ')}" fill="none" stroke="${COLOURS.main}" stroke-width="2.5"/>`;
    const circles = dots.map(place).map(([x, y]) => `<circle cx="${x}" cy="${y}" r="5"/>`);
    const label = escapeHtml(summary).replaceAll('"', '&quot;');
    const marks = `${path}<g fill="${COLOURS.second}" stroke="white">${circles.join('')}</g>`;
    return { svg: `${opening}${label}${closing}${marks}</svg>`, summary };
  };
}

export const axisBelow = (label: string): Plot.ScaleOptions => ({
  label,
  labelAnchor: 'center',
  labelArrow: 'none',
});

export const axisBeside = (label: string): Plot.ScaleOptions => ({
  label,
  labelArrow: 'none',
  grid: true,
  ticks: 4,
  tickSize: 0,
});

export const ABILITY_AXIS: Plot.ScaleOptions = {
  ...axisBelow('Ability: weaker ← average → stronger'),
  domain: [-3, 3],
  ticks: 6,
};

export const wholeNumbersOnly = (value: number): string =>
  Number.isInteger(value) ? value.toLocaleString('en') : '';
