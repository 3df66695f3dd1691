import temml from 'temml';

export interface Formula {
  tex: string;
  /** On a line of its own. */
  display: boolean;
}

export const mathmlOf = ({ tex, display }: Formula): string =>
  temml.renderToString(tex, { displayMode: display, throwOnError: false, trust: false });
