// Tables, charts and SmartArt.
import { format } from 'numfmt';
import { attribute, type OfficePackage, valueOf } from '../../../archives/office/package.js';
import type { XmlElement } from '../../../archives/xml.js';
import { MARKS } from '../../passages/marks.js';
import { runningPieces, textBodyHtml } from './drawing.js';
import { cellHtml, paragraphHtml, tableHtml } from './markup.js';

export const UNREAD_OBJECT = `<p>${MARKS.object}</p>`;

/** What a `graphicData` element of `part` holds, or undefined if it is a picture or a shape. */
export function graphicHtml(
  data: XmlElement,
  file: OfficePackage,
  part: string,
): string | undefined {
  const kind = /\/(table|chart|chartex|diagram|ole)$/.exec(data.attributes.uri ?? '')?.[1];
  const table = data.child('tbl');
  if (table) return drawnTableHtml(table);
  if (!kind) return undefined;
  const id = attribute(data.child('relIds'), 'dm') ?? attribute(data.child('chart'), 'id');
  const root = kind === 'chartex' ? undefined : file.xml(file.linked(part, id));
  if (!root) return UNREAD_OBJECT;
  return kind === 'chart' ? chartHtml(root) : diagramHtml(root);
}

function drawnTableHtml(table: XmlElement): string {
  const isCovered = ({ attributes: { hMerge = '', vMerge = '' } }: XmlElement): boolean =>
    /1|true/.test(hMerge + vMerge);
  const html = (cell: XmlElement): string =>
    cellHtml(textBodyHtml(cell.child('txBody')), cell.attributes.gridSpan, cell.attributes.rowSpan);
  return tableHtml(
    table.children('tr').map((row) =>
      row
        .children('tc')
        .filter((cell) => !isCovered(cell))
        .map(html),
    ),
  );
}

/** SmartArt is an outline, whatever shapes it is drawn in. */
function diagramHtml(model: XmlElement): string {
  const points = new Map(model.find(/^pt$/).map((point) => [point.attributes.modelId, point]));
  const below = new Map<string | undefined, (string | undefined)[]>();
  const links = model
    .find(/^cxn$/)
    .map(({ attributes }) => attributes)
    .filter(({ type = 'parOf' }) => type === 'parOf')
    .sort((left, right) => Number(left.srcOrd) - Number(right.srcOrd));
  for (const { srcId, parTransId, destId, sibTransId } of links) {
    if (!below.has(srcId)) below.set(srcId, []);
    below.get(srcId)!.push(parTransId, destId, sibTransId);
  }
  function outline(id: string | undefined, level: number): string {
    const point = points.get(id);
    if (!point) return '';
    points.delete(id);
    const own = paragraphHtml(runningPieces(point.child('t')), { item: { level, label: '' } });
    return (
      own + (below.get(id) ?? []).map((next) => outline(next, level + Number(own !== ''))).join('')
    );
  }
  const root = [...points.values()].find(({ attributes }) => attributes.type === 'doc');
  return [root?.attributes.modelId, ...points.keys()].map((id) => outline(id, 0)).join('');
}

/** More rows than this are plotted data, which no reader of the chart could tell apart. */
const MAX_CHART_ROWS = 60;

/** The values that the file keeps of a series, by position, as the chart shows them. */
function cached(source: XmlElement | undefined): Map<number, string> {
  const pattern = source?.find(/^formatCode$/)[0]?.text;
  const values = new Map<number, string>();
  for (const point of source?.find(/^pt$/) ?? []) {
    const [text, position] = [point.child('v')?.text ?? '', Number(point.attributes.idx)];
    const code = point.attributes.formatCode ?? pattern;
    const isNumber = code && text.trim() !== '' && Number.isFinite(Number(text));
    const shown = isNumber ? format(code, Number(text), { throws: false, invalid: text }) : text;
    // Categories can have several levels, innermost first.
    values.set(position, `${shown} ${values.get(position) ?? ''}`.trim());
  }
  return values;
}

export function dataHtml(rows: string[][]): string {
  if (rows.length > MAX_CHART_ROWS) return UNREAD_OBJECT;
  return tableHtml(rows.map((row) => row.map((text) => cellHtml(paragraphHtml([{ text }])))));
}

function chartHtml(chart: XmlElement): string {
  const nameOf = (owner: XmlElement): string => owner.child('tx')?.find(/^v$/)[0]?.text ?? '';
  const titles = chart.find(/^title$/).map((title) => {
    const typed = runningPieces(title.child('tx')).map((piece) => ({ ...piece, bold: false }));
    return paragraphHtml(typed.length > 0 ? typed : [{ text: nameOf(title) }]);
  });
  // Series share a table when they share their categories.
  const tables = new Map<string, { labels: Map<number, string>; series: XmlElement[] }>();
  for (const series of chart.find(/^ser$/)) {
    const labels = cached(series.child('cat') ?? series.child('xVal'));
    const key = JSON.stringify([...labels]);
    if (!tables.has(key)) tables.set(key, { labels, series: [] });
    tables.get(key)!.series.push(series);
  }
  const data = [...tables.values()].map(({ labels, series }) => {
    series.sort((left, right) => Number(valueOf(left, 'order')) - Number(valueOf(right, 'order')));
    const columns = series.map((one) => cached(one.child('val') ?? one.child('yVal')));
    const positions = [...new Set([labels, ...columns].flatMap((column) => [...column.keys()]))];
    if (positions.length > MAX_CHART_ROWS) return UNREAD_OBJECT;
    const rows = positions
      .sort((left, right) => left - right)
      .map((at) => [
        labels.get(at) ?? String(at + 1),
        ...columns.map((column) => column.get(at) ?? ''),
      ]);
    return dataHtml([['', ...series.map(nameOf)], ...rows]);
  });
  return titles.join('') + data.join('');
}
