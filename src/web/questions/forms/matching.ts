// The editor's form for matching: a row for each pair. A row with no prompt is an extra option.
import { idsOf } from '../../../domain/kinds/kind.js';
import { Problem } from '../../../domain/problem.js';
import { filledRows, idKeeper, inEarlierOrder, type KindForm } from './form.js';

export const matchingForm: KindForm<'matching'> = {
  rows: { pairs: { fields: ['promptId', 'prompt', 'matchId', 'match'], least: 4 } },
  toForm({ body: { prompts, options }, key: { pairs } }, texts) {
    const matches = prompts.map(({ id }) => options.find((option) => option.id === pairs[id]![0])!);
    const all = [...matches, ...options.filter((option) => !matches.includes(option))];
    return {
      promptId: idsOf(prompts),
      prompt: prompts.map(({ text }) => texts.shown(text)),
      matchId: idsOf(all),
      match: all.map(({ text }) => texts.shown(text)),
    };
  },
  fromForm(form, texts, before) {
    const keep = idKeeper(before);
    const rows = filledRows(form, 'prompt', 'match').map(({ get }) => ({
      get,
      match: texts.stored(get('match')),
    }));
    if (rows.some(({ match }) => match === ''))
      throw new Problem('invalid', 'Give each prompt its match.');
    // An option keeps its id when it moves to another row, and else when its text is corrected.
    const idOf = new Map<string, string>();
    for (const { id, text } of before?.body.options ?? []) {
      if (rows.some(({ match }) => match === text)) idOf.set(text, keep(id));
    }
    for (const { get, match } of rows) if (!idOf.has(match)) idOf.set(match, keep(get('matchId')));
    const options = Array.from(idOf, ([text, id]) => ({ id, text }));

    const asked = rows
      .filter(({ get }) => get('prompt') !== '')
      .map(({ get, match }) => {
        const [id, matchId] = [keep(get('promptId')), idOf.get(match)!];
        const earlier = before?.key.pairs[id] ?? [];
        const accepted =
          earlier[0] === matchId
            ? earlier.filter((other) => idsOf(options).includes(other))
            : [matchId];
        return { id, text: texts.stored(get('prompt')), accepted };
      });
    return {
      body: {
        prompts: asked.map(({ id, text }) => ({ id, text })),
        options: inEarlierOrder(options, before),
      },
      key: { pairs: Object.fromEntries(asked.map(({ id, accepted }) => [id, accepted])) },
    };
  },
};
