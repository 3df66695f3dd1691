import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as Plot from '@observablehq/plot';
import { draw, onSameAxes } from '#itemwise/reports/charts/draw';
import { parseHtml } from '#itemwise/sandbox/client/html';

const AXES = { x: { domain: [-3, 3] }, y: { domain: [0, 1] } };
const POINTS = [
  [-3, 0],
  [1, 0.8],
];

const dotsOf = ({ svg }) =>
  parseHtml(svg)
    .querySelectorAll('circle')
    .map((dot) => ['cx', 'cy'].map((name) => Number(dot.getAttribute(name)).toFixed(1)));

test('charts on the same axes put points where Plot does, and keep nothing of each other', () => {
  const drawOn = onSameAxes(AXES);
  drawOn('Earlier', [[0, 0]], [[0, 0]]);
  const summary = 'Question "<b>$&"';
  const chart = drawOn(summary, POINTS, POINTS);
  const expected = dotsOf(draw('', { ...AXES, marks: [Plot.dot(POINTS)] }));
  assert.deepEqual(dotsOf(chart), expected);
  const attribute = (tag, name) => parseHtml(chart.svg).querySelector(tag).getAttribute(name);
  assert.equal(attribute('polyline', 'points'), expected.join(' '));
  assert.equal(attribute('svg', 'aria-label'), summary);
});
