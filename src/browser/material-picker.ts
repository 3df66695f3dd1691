import { whenConnected } from './connect-canvas.js';

/** "Tick all" leaves marked files as they are, so that an answer key is always a choice of its own. */
function enhanceSection(section: Element): void {
  const boxes = [...section.querySelectorAll<HTMLInputElement>('input[name="material"]')];
  const unmarked = boxes.filter(({ dataset }) => dataset.marked === undefined);
  const all = Object.assign(document.createElement('input'), { type: 'checkbox' });
  const show = (): void => {
    const ticked = boxes.filter(({ checked }) => checked).length;
    section.querySelector('[data-ticked]')?.replaceChildren(String(ticked));
    all.checked = unmarked.every(({ checked }) => checked);
    all.indeterminate = !all.checked && ticked > 0;
  };
  all.addEventListener('change', () => {
    for (const box of all.checked ? unmarked : boxes) box.checked = all.checked;
  });
  section.addEventListener('change', show);
  show();
  if (unmarked.length < 2) return;
  const label = Object.assign(document.createElement('label'), { className: 'tick muted' });
  label.append(all, unmarked.length < boxes.length ? 'All that are not marked' : 'All');
  section.querySelector('legend')?.after(label);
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
  picker.querySelectorAll('.materials').forEach(enhanceSection);
  whenConnected(() => void reload(picker));
}

const picker = document.getElementById('material-picker');
if (picker) enhance(picker);
