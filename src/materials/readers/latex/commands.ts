// What LaTeX's and Beamer's own commands mean for the text. The arguments of any other command are
// read as plain text.

function table(groups: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(groups).flatMap(([value, names]) =>
      names.split(/\s+/).map((name) => [name, value] as const),
    ),
  );
}

/** The HTML element around a command's argument. */
export const WRAPPERS = table({
  b: 'textbf alert structure hl',
  i: 'emph textit textsl underline uline',
  code: 'texttt lstinline',
  sub: 'textsubscript',
  sup: 'textsuperscript',
  p: 'caption framesubtitle note',
  h1: 'part chapter',
  h2: 'section frametitle',
  h3: 'subsection',
  h4: 'subsubsection paragraph',
});

/** The HTML element around the rest of the group. */
export const DECLARATIONS = table({ b: 'bf bfseries', i: 'it em itshape sl', code: 'tt ttfamily' });

/** How many arguments in braces are settings, not text. Options in brackets never are text. */
export const SETTINGS = table({
  1: `documentclass usepackage RequirePackage input include subfile includegraphics includepdf label
    ref eqref pageref autoref cref Cref cite citep citet parencite textcite footcite nocite index
    vspace hspace addvspace color pagecolor rowcolor cellcolor textcolor colorbox href hyperlink
    hypertarget scalebox rotatebox raisebox parbox phantom hphantom vphantom pagestyle thispagestyle
    bibliography bibliographystyle bibitem usetheme usecolortheme usefonttheme useinnertheme
    useoutertheme usebeamertemplate usebeamercolor usebeamerfont usetikzlibrary tikzset
    pgfplotsset hypersetup lstset graphicspath geometry captionsetup newcounter stepcounter
    refstepcounter arabic alph roman value newlength cline cmidrule column author institute date
    thanks logo titlegraphic linespread setstretch enlargethispage lstinputlisting AtBeginSection
    AtBeginSubsection AtBeginDocument theoremstyle selectlanguage foreignlanguage sout setlist
    lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot fancyhf noalign animategraphics`,
  2: `setlength addtolength setcounter addtocounter setbeamertemplate setbeamercolor setbeamerfont
    fcolorbox resizebox multicolumn multirow rule fontsize colorlet ifthenelse iftoggle ifbool
    numberwithin markboth settowidth`,
  3: 'definecolor addcontentsline addtobeamertemplate',
  0: 'makebox framebox tableofcontents pause linebreak pagebreak printbibliography hyperref',
});

/** The same for environments. */
export const ENVIRONMENT_SETTINGS = table({
  1: `minipage column varwidth multicols spacing subfigure textblock onlyenv tabular longtable
    beamercolorbox otherlanguage`,
  2: 'adjustwidth wrapfigure wraptable overlayarea list tabularx tabular* tabulary',
});

export const ENVIRONMENTS = table({
  ul: 'itemize description list compactitem',
  ol: 'enumerate compactenum questions parts choices',
  table: 'tabular tabular* tabularx tabulary longtable',
  titled: 'block alertblock exampleblock',
  theorem: 'theorem lemma corollary definition example proposition remark proof',
  maths: `equation equation* align align* gather gather* multline multline* eqnarray eqnarray*
    displaymath flalign flalign*`,
  unread: 'tikzpicture picture pspicture circuitikz forest axis thebibliography filecontents',
  frame: 'frame',
  div: 'document',
});

export const SYMBOLS = new Map<string, string>([
  ...table({
    '…': 'ldots dots textellipsis',
    ' ': 'quad qquad hfill enspace space , ; : and',
    '<br>': 'newline',
    '–': 'textendash',
    '—': 'textemdash',
    '°': 'textdegree',
    '\\': 'textbackslash',
    '&lt;': 'textless',
    '&gt;': 'textgreater',
    '&amp;': '&',
    '~': 'textasciitilde',
    '©': 'copyright textcopyright',
  }),
  ...'% $ # _ { } LaTeX TeX'.split(' ').map((same) => [same, same] as const),
  ...Object.entries({
    ss: 'ß',
    ae: 'æ',
    oe: 'œ',
    o: 'ø',
    O: 'Ø',
    aa: 'å',
    AA: 'Å',
    l: 'ł',
    i: 'i',
  }),
  ...Object.entries({ S: '§', pounds: '£', euro: '€', ' ': ' ', '\n': ' ' }),
]);

export const LIGATURES = table({ '–': '--', '—': '---', '“': '``', '”': "''", '‘': '`', ' ': '~' });

export const ACCENTS = table({
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0304': '=',
  '\u0308': '"',
  '\u030C': 'v',
  '\u0327': 'c',
});

export function isBuiltIn(command: string): boolean {
  const name = command.slice(1);
  if (name.startsWith('begin ')) return ENVIRONMENTS.has(name.slice('begin '.length));
  return WRAPPERS.has(name) || /^(item|par|begin|end|maketitle|title|footnote|\\)$/.test(name);
}
