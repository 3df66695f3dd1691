// A question's fieldset as names and values, whatever kind of question it is.

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const controlsOf = (question: Element): Control[] => [
  ...question.querySelectorAll<Control>('[name^=answer-], [name^=kind-]'),
];

const isTick = (control: Control): control is HTMLInputElement =>
  control.type === 'radio' || control.type === 'checkbox';

/** What a form would send for it. */
export const fieldsOf = (question: Element): [string, string][] =>
  controlsOf(question)
    .filter((control) => !isTick(control) || control.checked)
    .map(({ name, value }) => [name, value]);

export const isAnswered = (question: Element): boolean =>
  fieldsOf(question).some(([name, value]) => name.startsWith('answer-') && value.trim() !== '');

/** Whether a box or drop-down is empty. */
export const hasBlank = (question: Element): boolean =>
  fieldsOf(question).some(([name, value]) => name.startsWith('answer-') && value.trim() === '');

export function fill(question: Element, fields: [string, string][]): void {
  for (const control of controlsOf(question)) {
    const values = fields.flatMap(([name, value]) => (name === control.name ? value : []));
    if (isTick(control)) control.checked = values.includes(control.value);
    else control.value = values[0] ?? '';
  }
}

/** Whether it differs from what the server sent. */
export const isTouched = (question: Element): boolean =>
  controlsOf(question).some((control) => {
    if (control instanceof HTMLSelectElement)
      return (
        control.value !== (control.querySelector<HTMLOptionElement>('[selected]')?.value ?? '')
      );
    return isTick(control)
      ? control.checked !== control.defaultChecked
      : control.value !== control.defaultValue;
  });

/** Unchooses its options, and leaves the keyboard on the first. */
export function clear(question: Element): void {
  const ticks = controlsOf(question).filter(isTick);
  for (const tick of ticks) tick.checked = false;
  ticks[0]?.focus();
}
