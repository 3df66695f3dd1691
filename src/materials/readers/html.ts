import { type HtmlElement, htmlBlocks, parseHtml } from '../passages/html-blocks.js';
import { type Section, sectionsByHeading, slideSections } from '../passages/sections.js';
import { readRemarkSlides } from './remark.js';

const MAIN = 'main, [role=main], #main-content, #region-main';
const SITE_FURNITURE = `nav, footer, [role=navigation], [role=banner], [role=contentinfo],
  [role=search], [role=doc-toc], .navbar, .breadcrumb, .breadcrumbs, .skip-link, .toc, #toc, #TOC,
  #header, #footer, #sidebar, #menu, #nav, #navigation, .cookie-banner`;

export function readHtml(html: string): Section[] {
  const page = parseHtml(html);
  const remarkSource = page.querySelector('textarea#source');
  if (remarkSource) {
    // The parser leaves a text area's entities as they were written.
    const escaped = remarkSource.textContent.replaceAll('<', '&lt;');
    return readRemarkSlides(parseHtml(escaped).textContent);
  }
  const slides = page.querySelectorAll('.reveal .slides section').filter(isInnermostSection);
  if (slides.length > 0) {
    return slideSections(
      slides.map((slide, position) => ({ number: position + 1, blocks: htmlBlocks(slide) })),
    );
  }
  const main = page.querySelector(MAIN) ?? page;
  for (const element of main.querySelectorAll(SITE_FURNITURE)) element.remove();
  for (const list of main.querySelectorAll('ul, ol').filter(isMenu)) list.remove();
  return sectionsByHeading(htmlBlocks(main));
}

const isInnermostSection = (section: HtmlElement): boolean => !section.querySelector('section');

/** A list of nothing but links. */
function isMenu(list: HtmlElement): boolean {
  const length = (element: HtmlElement): number => element.textContent.replace(/\s/g, '').length;
  const linked = list.querySelectorAll('a[href]').reduce((sum, link) => sum + length(link), 0);
  return linked > 0.9 * length(list);
}
