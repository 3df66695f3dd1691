// The library that reads PPT reads hidden slides too, where answers are often kept. Their text is
// blanked in the file first. Names and numbers are those of [MS-PPT].
import { recordsOf, type PptRecord } from './ppt.js';

const RECORD = {
  slide: 1006,
  notesAtom: 1009,
  slidePersist: 1011,
  slideShowInfo: 1017,
  textChars: 4000,
  textBytes: 4008,
  slideList: 4080,
  persistDirectory: 6002,
};
const HIDDEN = 4;

/** Where each slide starts, by its persist id. A later save overrules an earlier one. */
function offsetsOf(records: PptRecord[]): Map<number, number> {
  const offsets = new Map<number, number>();
  for (const { data } of records.filter(({ type }) => type === RECORD.persistDirectory)) {
    for (let at = 0, id = 0, left = 0; at + 4 <= data.length; at += 4, left--) {
      const value = data.readUInt32LE(at);
      if (left > 0) offsets.set(id++, value);
      else [id, left] = [value & 0xfffff, (value >>> 20) + 1];
    }
  }
  return offsets;
}

/** Changes the "PowerPoint Document" stream in place, and says whether any slide was hidden. */
export function blankHiddenSlides(stream: Buffer): boolean {
  const records = [...recordsOf(stream)];
  const hidden = new Set<number>();
  let top = records[0];
  const topOf = records.map((record) => (top = record.start < top!.end ? top : record)!);
  records.forEach(({ type, data }, at) => {
    const isOfSlide = type === RECORD.slideShowInfo && topOf[at]!.type === RECORD.slide;
    if (isOfSlide && data.readUInt16LE(10) & HIDDEN) hidden.add(topOf[at]!.start);
  });

  // A placeholder's text is in the document's list of slides, after the slide's entry.
  const offsets = offsetsOf(records);
  const hiddenIds = new Set<number>();
  let [listEnd, isListedHidden] = [0, false];
  records.forEach(({ type, data, start, end }, at) => {
    if (type === RECORD.slideList) [listEnd, isListedHidden] = [end, false];
    if (type === RECORD.slidePersist) {
      isListedHidden = hidden.has(offsets.get(data.readUInt32LE(0)) ?? -1);
      if (isListedHidden) hiddenIds.add(data.readUInt32LE(12));
    }
    if (type === RECORD.notesAtom && hiddenIds.has(data.readUInt32LE(0)))
      hidden.add(topOf[at]!.start);
    if (!hidden.has(topOf[at]!.start) && !(isListedHidden && start < listEnd)) return;
    if (type === RECORD.textChars) data.fill(' ', 'utf16le');
    if (type === RECORD.textBytes) data.fill(' ');
  });
  return hidden.size > 0;
}
