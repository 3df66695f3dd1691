/** The part of the DOM used here; the server is compiled without the browser's types. */
export interface HtmlNode {
  nodeName: string;
  textContent: string;
  /** Set by Turndown. */
  isBlock?: boolean;
  parentNode: HtmlNode | null;
  previousSibling: HtmlNode | null;
  nextSibling: HtmlNode | null;
  childNodes: ArrayLike<HtmlNode>;
  getAttribute?: (name: string) => string | null;
}

export const attribute = (node: HtmlNode, name: string): string => node.getAttribute?.(name) ?? '';

export const childrenOf = (node: HtmlNode): HtmlNode[] => Array.from(node.childNodes);

export const named =
  (names: RegExp) =>
  (node: HtmlNode): boolean =>
    names.test(node.nodeName);

export const isWithin = (node: HtmlNode, test: (outer: HtmlNode) => boolean): boolean =>
  node.parentNode !== null && (test(node.parentNode) || isWithin(node.parentNode, test));

export const holds = (node: HtmlNode, test: (inner: HtmlNode) => boolean): boolean =>
  childrenOf(node).some((child) => test(child) || holds(child, test));
