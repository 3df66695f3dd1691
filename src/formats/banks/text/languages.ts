// Moodle's filters show one of a text's translations: <span lang="en" class="multilang">, the older
// <lang lang="en">, or {mlang en}.

interface Translation {
  languages: string[];
  start: number;
  end: number;
  text: string;
}

const MARKS = /<(\/?)(span|lang)\b([^<>]{0,300})>|\{ ?mlang\b([\w ,-]{0,100})\}/gi;
const BETWEEN = /^(?:\s|&nbsp;|<\/?(?:p|br|div)\b[^<>]*>)*$/i;

function translationsIn(text: string): Translation[] {
  const found: Translation[] = [];
  let open: { languages: string[]; start: number; from: number; depth: number } | undefined;
  for (const { 0: mark, 1: closes, 2: tag, 3: attributes = '', 4: listed, index } of text.matchAll(
    MARKS,
  )) {
    const after = index + mark.length;
    if (!open) {
      const isMarked = tag?.toLowerCase() === 'lang' || /\bmultilang\b/.test(attributes);
      const named = listed ?? (isMarked ? /\blang=["']?([\w-]+)/.exec(attributes)?.[1] : '');
      const languages = named?.toLowerCase().match(/[\w-]+/g);
      if (languages) open = { languages, start: index, from: after, depth: tag ? 1 : Infinity };
      continue;
    }
    if (tag) open.depth += closes ? -1 : 1;
    if (open.depth === 0 || (open.depth === Infinity && listed?.trim() === '')) {
      found.push({ ...open, end: after, text: text.slice(open.from, index) });
      open = undefined;
    }
  }
  return found;
}

/** Keeps a bank to the first language that it names, wherever a text has that one. */
export class OneLanguage {
  private language: string | undefined;

  of(text: string, note?: (change: string) => void): string {
    if (!/multilang|<lang |mlang/i.test(text)) return text;
    const sets: Translation[][] = [];
    const named = new Set<string>();
    for (const one of translationsIn(text)) {
      const last = sets.at(-1)?.at(-1);
      const isAnother =
        last && !named.has(one.languages[0]!) && BETWEEN.test(text.slice(last.end, one.start));
      if (!isAnother) {
        sets.push([]);
        named.clear();
      }
      sets.at(-1)!.push(one);
      named.add(one.languages[0]!);
    }
    let [kept, from] = ['', 0];
    for (const set of sets) {
      this.language ??= set[0]!.languages[0];
      const inLanguage = (language = ''): Translation | undefined =>
        set.find(({ languages }) => languages.includes(language));
      const chosen = inLanguage(this.language) ?? inLanguage('other') ?? set[0]!;
      if (set.length > 1)
        note?.(`It was in several languages. Only “${chosen.languages[0]}” is kept.`);
      kept += text.slice(from, set[0]!.start) + chosen.text;
      from = set.at(-1)!.end;
    }
    return kept + text.slice(from);
  }
}
