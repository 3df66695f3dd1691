// What LaTeX's and Beamer's own commands mean for the text. Any other command is marked as
// unknown.

function table(groups: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(groups).flatMap(([value, names]) =>
      names.split(/\s+/).map((name) => [name, value] as const),
    ),
  );
}

/** From "name=value name=value". */
export const pairs = (list: string): Map<string, string> =>
  new Map(list.split(/\s+/).map((pair) => pair.split('=') as [string, string]));

/** The HTML element around a command's argument. */
export const WRAPPERS = table({
  b: 'textbf alert structure hl',
  i: 'emph textit textsl underline uline',
  code: 'texttt lstinline path',
  sub: 'textsubscript',
  sup: 'textsuperscript',
  p: 'caption framesubtitle note subtitle centerline marginpar',
  h1: 'part chapter',
  h2: 'section frametitle',
  h3: 'subsection',
  h4: 'subsubsection paragraph subparagraph',
});

/** The HTML element around the rest of the group. */
export const DECLARATIONS = table({ b: 'bf bfseries', i: 'it em itshape sl', code: 'tt ttfamily' });

/** How many arguments in braces are settings, not text. Options in brackets never are text. */
export const SETTINGS = table({
  1: `usepackage RequirePackage input include subfile includegraphics includepdf label
    ref eqref pageref autoref cref Cref index
    vspace hspace addvspace color pagecolor rowcolor cellcolor textcolor colorbox href hyperlink
    hypertarget scalebox rotatebox raisebox parbox phantom hphantom vphantom pagestyle thispagestyle
    bibliography bibliographystyle bibitem usetheme usecolortheme usefonttheme useinnertheme
    useoutertheme usebeamertemplate usebeamercolor usebeamerfont usetikzlibrary tikzset
    pgfplotsset hypersetup lstset graphicspath geometry captionsetup newlength cline cmidrule author institute date
    thanks logo titlegraphic linespread setstretch enlargethispage lstinputlisting AtBeginSection
    AtBeginSubsection AtBeginDocument theoremstyle selectlanguage foreignlanguage sout setlist
    lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot fancyhf noalign animategraphics
    sisetup pagenumbering urlstyle columncolor arrayrulecolor hyphenation includeonly addbibresource
    setmainfont setsansfont setmonofont fontfamily fontseries fontshape nameref subtitlegraphic
    setbeamercovered setbeamersize setbeameroption againframe verbatiminput fillwithlines
    fillwithdottedlines makeemptybox tcbset captionof st`,
  2: `setlength addtolength setbeamertemplate setbeamercolor setbeamerfont
    fcolorbox resizebox multicolumn multirow rule fontsize colorlet numberwithin inputminted markboth settowidth`,
  3: 'definecolor addcontentsline addtobeamertemplate',
  0: `makebox framebox tableofcontents pause linebreak pagebreak printbibliography hyperref
    shortstack makecell twocolumn footnotemark footnotetext addlinespace toprule midrule bottomrule
    mode answerline`,
});

/** Commands that print nothing of their own. What they hold in braces is text. */
export const LAYOUT = new Set(
  `tiny Tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge centering center
  raggedright raggedleft RaggedRight justifying flushleft flushright normalfont rmfamily sffamily
  scshape upshape slshape mdseries rm sf sc selectfont textrm textsf textsc textup textmd textnormal
  text mbox fbox hbox vbox boxed framed shadowbox ovalbox url nolinkurl smash llap rlap thead newpage clearpage cleardoublepage nopagebreak nolinebreak newblock framebreak vfill
  vfil hfil hss break nobreak allowbreak goodbreak hline
  endhead endfirsthead endfoot endlastfoot hrule vrule hrulefill dotfill strut null relax protect
  leavevmode xspace ignorespaces unskip begingroup endgroup bgroup egroup makeatletter makeatother
  expandafter noexpand global long appendix frontmatter mainmatter backmatter listoffigures
  listoftables printindex makeindex sloppy fussy frenchspacing singlespacing onehalfspacing
  doublespacing onecolumn columnbreak textwidth linewidth columnwidth textheight paperwidth
  paperheight fill tightlist normalcolor boldmath unboldmath
  phantomsection arraybackslash sectionpage subsectionpage partpage qedhere qed nonumber
  MakeUppercase MakeLowercase uppercase lowercase bf it em tt sl bfseries itshape ttfamily
  addpoints - / ! @`.split(/\s+/),
);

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
    ' ': 'quad qquad hfill enspace enskip thinspace space , ; : and',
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
  ...pairs(`textmu=μ micro=μ textohm=Ω ohm=Ω textcelsius=°C celsius=°C degree=° textpm=± texttimes=×
    textdiv=÷ textminus=− textperthousand=‰ perthousand=‰ textonehalf=½ textonequarter=¼
    textthreequarters=¾ texttwosuperior=² textthreesuperior=³ textrightarrow=→ textleftarrow=←
    textbullet=• textperiodcentered=· textbar=| slash=/ textunderscore=_ textasciicircum=^
    textquotesingle=' textquotedbl=" textquoteleft=‘ textquoteright=’ textquotedblleft=“
    textquotedblright=” guillemotleft=« guillemotright=» textregistered=® texttrademark=™ texteuro=€
    textdollar=$ textsterling=£ textyen=¥ textcent=¢ dag=† ddag=‡ P=¶ checkmark=✓ male=♂ female=♀
    textalpha=α textbeta=β textgamma=γ textdelta=δ textDelta=Δ textlambda=λ textpi=π textsigma=σ
    textOmega=Ω AE=Æ OE=Œ L=Ł j=j textquestiondown=¿ textexclamdown=¡ fillin=____`),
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
  '\u0306': 'u',
  '\u0307': '.',
  '\u030A': 'r',
  '\u030B': 'H',
  '\u0328': 'k',
});

export function isBuiltIn(command: string): boolean {
  const name = command.slice(1);
  if (name.startsWith('begin ')) return ENVIRONMENTS.has(name.slice('begin '.length));
  return WRAPPERS.has(name) || /^(item|par|begin|end|maketitle|title|footnote|\\)$/.test(name);
}
