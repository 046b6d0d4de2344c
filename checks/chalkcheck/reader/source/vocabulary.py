"""What LaTeX's own commands and environments mean in running text."""

from __future__ import annotations

from typing import TypeVar

_Value = TypeVar("_Value")


def by_command(table: dict[str, _Value]) -> dict[str, _Value]:
    return {command: value for listed, value in table.items() for command in commands(listed)}


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def commands(listed: str) -> frozenset[str]:
    return frozenset("\\" + name for name in listed.split())


# These change only how the text looks. What stands in their braces is read on.
LOOKS = commands(
    "center flushright titlepage subfloat subfigure"
    " noindent indent centering raggedright raggedleft centerline leftline rightline justify flushleft hfil vfil emph"
    " textit textsl textsc texttt textrm textsf textup textmd textnormal text mbox hbox vbox fbox framed uline hl em"
    " it sl sc tt rm sf itshape slshape scshape upshape mdseries ttfamily rmfamily sffamily normalfont selectfont tiny"
    " scriptsize footnotesize small normalsize large Large LARGE huge Huge boldmath unboldmath displaystyle"
    " MakeUppercase MakeLowercase uppercase textsuperscript textsubscript hline toprule midrule bottomrule hrulefill"
    " dotfill strut null leavevmode nobreak allowbreak break goodbreak sloppy fussy frenchspacing samepage qedhere"
    " singlespacing onehalfspacing doublespacing tableofcontents listoffigures listoftables printbibliography appendix"
    " frontmatter mainmatter backmatter onecolumn twocolumn columnbreak FloatBarrier phantomsection pause nonumber"
    " notag ignorespacesafterend printanswers noprintanswers textwidth linewidth columnwidth textheight today ! / - @"
    " negthinspace"
)
# The number of arguments that are not running text. A star and options in brackets go with them.
DISCARDED = by_command(
    {
        "label index vspace hspace pagestyle thispagestyle pagenumbering bibliography bibliographystyle color textcolor"
        " colorbox title author date thanks lhead chead rhead lfoot cfoot rfoot fancyhead fancyfoot fancyhf"
        " theoremstyle hypersetup geometry graphicspath usetikzlibrary tikzset lstset phantom hphantom vphantom href"
        " linespread setstretch newlength setlist captionsetup enlargethispage nocite cline raisebox scalebox parbox"
        " sout st hyperlink hypertarget newboolean newtoggle typeout markright addvspace fontfamily rowcolor cellcolor"
        " cmidrule needspace pagecolor hyphenation captionof selectlanguage rotatebox": 1,
        "setlength addtolength rule fontsize markboth numberwithin counterwithin multicolumn multirow resizebox"
        " fcolorbox settowidth extramarks": 2,
        "addcontentsline definecolor": 3,
        "hyperref makebox framebox linebreak nopagebreak allowdisplaybreaks footnotemark": 0,
    }
)
# These show something that is not read: the number of their arguments, and the word that stands in for it.
UNREAD = by_command(
    {
        "includegraphics includepdf includesvg includestandalone tikz": (1, "image"),
        "lstinputlisting verbatiminput VerbatimInput path": (1, "code"),
        "inputminted mintinline": (2, "code"),
        "todo marginpar marginnote": (1, "aside"),
        "url": (1, "link"),
    }
)
PRINTED = by_command(
    {
        "qed qedsymbol QED blacksquare square Box endproof": "∎",
        "ldots dots textellipsis": "…",
        "cr": "\n",
        "quad qquad enspace enskip hfill space thinspace , ; : >": " ",
        "textendash": "–",
        "textemdash": "—",
        "proof": "Proof. ",
        "solution": "Solution. ",
        "textless": "<",
        "textgreater": ">",
        "textquotedbl": '"',
        "S": "§",
        "ss": "ß",
        "o": "ø",
        "l": "ł",
        "i": "i",
        "ae": "æ",
        "LaTeX": "LaTeX",
        "TeX": "TeX",
    }
) | {"\\ ": " ", "\\\n": "\n"} | {"\\" + character: character for character in "$%&#_{}"}  # fmt: skip
ACCENTS = {
    "\\'": "\u0301",
    "\\`": "\u0300",
    "\\^": "\u0302",
    '\\"': "\u0308",
    "\\~": "\u0303",
    "\\c": "\u0327",
    "\\v": "\u030c",
    "\\H": "\u030b",
}
HEADING_LEVELS = by_command(
    {"chapter section": 1, "subsection": 2, "subsubsection": 3, "paragraph": 4, "subparagraph": 5}
)
PARAGRAPH_ENDS = commands("par bigskip medskip smallskip newpage clearpage pagebreak hrule maketitle vfill")
REFERENCES = commands("ref eqref cref Cref autoref pageref nameref vref prettyref")
CITATIONS = commands("cite citep citet citealp parencite textcite citeyear citeyearpar citeauthor autocite")
INCLUDES = commands("input include subfile subfileinclude")
IMPORTS = commands("import subimport inputfrom subinputfrom includefrom subincludefrom")
PACKAGES = by_command({"usepackage RequirePackage": ".sty", "documentclass LoadClass": ".cls"})
BOLD = commands("textbf bf bfseries underline")
# These take a length without braces, as in \vskip 2mm or \parindent=0pt.
LENGTHS = commands("vskip hskip kern parindent parskip itemsep baselineskip topsep leftskip tabcolsep")
# Mathematics typed outside dollars stays visible, so that later stages know that its symbols were mentioned.
MATHEMATICAL = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi"
    " varphi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega ell mathcal mathbb hat bar tilde frac"
    " sqrt sum prod le leq ge geq ne neq in implies iff Rightarrow"
)

# People hand in copies of these. Their commands are known by name, and their code is beyond this reader.
STANDARD_PACKAGES = names(
    "article amsart exam amsmath amssymb amsfonts amsthm mathtools bm bbm dsfont nicefrac physics cancel xspace ifthen"
    " etoolbox xparse enumitem enumerate fancyhdr extramarks natbib hyperref cleveref listings algorithm algorithmic"
    " algorithm2e xcolor"
)
STANDARD_INPUTS = names("glyphtounicode xy xypic epsf psfig amssym amssym.def pdfcolor insbox cyracc.def")
# With the word that stands in for each, unless it shows nothing that bears on the text.
SKIPPED_ENVIRONMENTS = {
    **dict.fromkeys(names("verbatim Verbatim lstlisting minted alltt python pycode"), "code"),
    **dict.fromkeys(names("algorithmic algorithm algorithm2e"), "algorithm"),
    **dict.fromkeys(names("tikzpicture pgfpicture picture tikzcd forest circuitikz"), "image"),
    **dict.fromkeys(names("comment filecontents thebibliography"), ""),
}
LISTS = names("enumerate itemize description list trivlist compactenum compactitem inparaenum questions parts subparts")
# Environments that only arrange text, with the number of their arguments.
LAYOUT = {
    **dict.fromkeys(
        names(
            "center centering flushleft flushright quote quotation figure table"
            " subequations small footnotesize large framed"
            " mdframed tcolorbox shaded titlepage abstract sloppypar singlespace doublespace samepage frame"
        ),
        0,
    ),
    **dict.fromkeys(names("minipage tabular longtable multicols subfigure spacing CJK otherlanguage"), 1),
    **dict.fromkeys(names("tabularx wrapfigure adjustwidth"), 2),
}
# Environments whose name says what they are, however a template draws them.
ROLES = {
    name: spellings.split()[0]
    for spellings in [
        "theorem thm theo",
        "lemma lem",
        "proposition prop",
        "corollary cor",
        "definition defn defi dfn",
        "claim clm",
        "remark rem rmk",
        "assumption",
        "example",
        "fact",
        "proof pf",
        "problem prob",
        "exercise exer",
        "question ques",
        "solution sol soln solutionorbox solutionorlines",
        "answer ans",
    ]
    for name in spellings.split()
}

DISPLAYS = names(
    "equation align eqnarray gather multline flalign alignat xalignat displaymath dmath IEEEeqnarray empheq"
)
# These belong inside a formula, but notebooks typeset them alone too.
INNER = names("aligned split gathered alignedat cases array matrix pmatrix bmatrix")
