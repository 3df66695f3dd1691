import { DOMParser } from 'linkedom';

/** The part of the DOM that the sandbox uses. */
export interface Element {
  localName: string;
  textContent: string;
  innerHTML: string;
  value?: string;
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
  closest(selector: string): Element | null;
  querySelector(selector: string): Element | null;
  querySelectorAll(selector: string): Element[];
}

export type Document = Element & { body: Element };

/** Takes a whole page or a fragment. */
export function parseHtml(html: string): Document {
  const page = /<body[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`;
  return new DOMParser().parseFromString(page, 'text/html') as unknown as Document;
}

export const textIn = (element: Element): string => element.textContent.replace(/\s+/g, ' ').trim();

function valuesOf(control: Element): string[] {
  const type = control.getAttribute('type');
  // linkedom leaves a text area's entities undecoded, and its first line break in.
  if (control.localName === 'textarea')
    return [parseHtml(`<p>${control.value ?? ''}</p>`).body.textContent.replace(/^\n/, '')];
  if (control.localName === 'select') {
    const option = control.querySelector('option[selected]') ?? control.querySelector('option');
    return option ? [option.getAttribute('value') ?? textIn(option)] : [];
  }
  if (type === 'radio' || type === 'checkbox') {
    return control.hasAttribute('checked') ? [control.getAttribute('value') ?? 'on'] : [];
  }
  return type === 'submit' || type === 'file' ? [] : [control.getAttribute('value') ?? ''];
}

/** What a browser would send for an untouched form. */
export function formValues(form: Element, button?: Element): URLSearchParams {
  const values = new URLSearchParams();
  for (const control of form.querySelectorAll('input[name], select[name], textarea[name]')) {
    if (control.hasAttribute('disabled')) continue;
    for (const value of valuesOf(control)) values.append(control.getAttribute('name') ?? '', value);
  }
  const name = button?.getAttribute('name');
  if (name) values.append(name, button?.getAttribute('value') ?? '');
  return values;
}
