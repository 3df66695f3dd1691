import { whenConnected } from './connect-canvas.js';

const boxesIn = (root: Element): HTMLInputElement[] => [
  ...root.querySelectorAll<HTMLInputElement>('input[name="material"]'),
];

const isUnmarked = ({ dataset }: HTMLInputElement): boolean => dataset.marked === undefined;

/** One press for the weekly quiz: this module's files, and its name unless one was typed. */
function onlyButton(
  section: HTMLElement,
  picker: Element,
  wanted: HTMLInputElement[],
): HTMLElement {
  const button = Object.assign(document.createElement('button'), {
    type: 'button',
    className: 'quiet',
    textContent: 'Only these',
  });
  button.addEventListener('click', () => {
    for (const box of boxesIn(picker)) box.checked = wanted.includes(box);
    const title = picker.closest('form')?.querySelector<HTMLInputElement>('[name="title"]');
    // The field shows its default value for as long as nobody has typed in it.
    if (title) title.defaultValue = section.dataset.quizTitle ?? title.defaultValue;
    picker.dispatchEvent(new Event('change'));
  });
  return button;
}

/** "All" passes over an answer key among lectures, but can tick a whole unpublished module. */
function enhanceSection(section: HTMLElement, picker: Element): void {
  const boxes = boxesIn(section);
  const usual = boxes.some(isUnmarked) ? boxes.filter(isUnmarked) : boxes;
  const all = Object.assign(document.createElement('input'), { type: 'checkbox' });
  const show = (): void => {
    const ticked = boxes.filter(({ checked }) => checked).length;
    section.querySelector('[data-ticked]')?.replaceChildren(String(ticked));
    all.checked = usual.every(({ checked }) => checked);
    all.indeterminate = !all.checked && ticked > 0;
  };
  all.addEventListener('change', () => {
    for (const box of all.checked ? usual : boxes) box.checked = all.checked;
  });
  picker.addEventListener('change', show);
  show();
  const row = Object.assign(document.createElement('div'), { className: 'row' });
  section.querySelector('legend')?.after(row);
  if (usual.length > 0 && boxes.length < boxesIn(picker).length)
    row.append(onlyButton(section, picker, usual));
  if (usual.length < 2) return;
  const label = Object.assign(document.createElement('label'), { className: 'tick muted' });
  label.append(all, usual.length < boxes.length ? 'All without a warning' : 'All');
  row.prepend(label);
}

function enhanceShortcuts(picker: Element): void {
  const shortcuts = picker.querySelector('#material-shortcuts');
  shortcuts?.removeAttribute('hidden');
  for (const button of shortcuts?.querySelectorAll('button') ?? []) {
    button.addEventListener('click', () => {
      for (const box of boxesIn(picker)) {
        box.checked = button.value === 'unmarked' && (box.checked || isUnmarked(box));
      }
      picker.dispatchEvent(new Event('change'));
    });
  }
}

/** Replaces only the picker, so that what was typed in the rest of the form stays. */
async function reload(picker: HTMLElement): Promise<void> {
  const html = await (await fetch(picker.dataset.reload ?? '')).text();
  const fresh = new DOMParser().parseFromString(html, 'text/html').getElementById(picker.id);
  if (fresh === null) return location.reload();
  picker.replaceWith(fresh);
  enhance(fresh);
  fresh.querySelector('summary')?.focus();
}

function enhance(picker: HTMLElement): void {
  for (const section of picker.querySelectorAll<HTMLElement>('.materials'))
    enhanceSection(section, picker);
  enhanceShortcuts(picker);
  whenConnected(() => void reload(picker));
}

const picker = document.getElementById('material-picker');
if (picker) enhance(picker);
