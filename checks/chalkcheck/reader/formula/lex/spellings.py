"""The many ways to write one thing, each mapped to the one spelling that the parser knows."""

from ....theories import merged
from ..syntax import Token


def _spellings(table: str) -> dict[str, str]:
    """Each line is the chosen spelling, then the others."""
    lines = [line.split() for line in table.strip().splitlines()]
    return {spelling: line[0] for line in lines for spelling in line}


def upright(word: str) -> str:
    return r"\mathrm{" + word.replace(" ", r"\ ") + "}"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


RELATIONS = _spellings(r"""
= == ＝
:= \eqdef \defined \coloneqq \coloneq \triangleq \defeq \doteq ≔ ≜
=: \eqcolon \eqqcolon
\ne \neq ≠
\le \leq \leqslant \leqq <= ≤ ⩽
\ge \geq \geqslant \geqq >= ≥ ⩾
< \lt \lneq \lneqq
> \gt \gneq \gneqq
\in ∈
\notin ∉
\ni ∋
\subseteq ⊆
\subset ⊂
\subsetneq ⊊
\supseteq ⊇
\supset ⊃
\succeq \succcurlyeq ⪰ ≽
\preceq \preccurlyeq ⪯ ≼
\succ ≻
\prec ≺
\sim \simiid \iidsim ∼ \thicksim
\approx \thickapprox \simeq \approxeq ≈
\equiv ≡
\nequiv ≢
\leftarrow \gets ←
\perp \bot \indep ⊥
\nleq
\ngeq
\nless
\ngtr
\nsubseteq
\ll ≪
\gg ≫
\lesssim ≲
\gtrsim ≳
\propto \varpropto ∝
\asymp
\cong
\overset{d}{=}
?=
""")
NEGATIONS = {
    "=": r"\ne", r"\in": r"\notin", r"\le": r"\nleq", r"\ge": r"\ngeq", "<": r"\nless", ">": r"\ngtr",
    r"\equiv": r"\nequiv", r"\subseteq": r"\nsubseteq", r"\subset": r"\nsubseteq",
}  # fmt: skip

SIGNS = RELATIONS | _spellings(r"""
\implies \Rightarrow \Longrightarrow => ⇒ ⟹
\impliedby \Leftarrow \Longleftarrow ⇐ ⟸
\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow <=> ⇔ ⟺ ↔
\to \rightarrow \longrightarrow -> → ⟶
\mapsto \longmapsto ↦
\land \wedge \& ∧
\lor \vee ∨
\lnot \neg ¬
\forall ∀
\exists \exist ∃
\therefore ∴
\because ∵
- − – \minus
\pm ±
\cdot \cdotp \bullet · ⋅ ∙
* \ast \star ∗ ⋆
\times ×
/ \div \slash ÷ ∕
\circ ∘
\odot ⊙
\oplus ⊕
\otimes ⊗
\cup ∪ \sqcup \uplus
\cap \Cap ∩
\triangle \bigtriangleup △
\setminus \backslash \smallsetminus ∖
\dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots … ⋯
' \prime ′ ’
: \colon
| \vert \arrowvert
\mid \given ∣
\| \Vert \Arrowvert \parallel ‖ ∥
( \lparen
) \rparen
[ \lbrack \llbracket ⟦
] \rbrack \rrbracket ⟧
\{ \lbrace
\} \rbrace
\langle ⟨ 〈
\rangle ⟩ 〉
\lfloor ⌊
\rfloor ⌋
\lceil ⌈
\rceil ⌉
\quad \qquad \hfill
\\ \newline \cr
\% %
""")

NAMES = _spellings(r"""
\sum ∑
\prod ∏
\int ∫
\bigcup ⋃
\bigcap ⋂
\bigwedge
\bigvee
\nabla ∇ \triangledown \bigtriangledown \grad
\partial ∂
\infty \infin ∞
\emptyset \varnothing ∅
\top \intercal ⊤ \transpose
\mathbb{R} \R \Reals \reals \RR ℝ
\mathbb{N} \N \NN ℕ
\mathbb{Z} \Z \ZZ ℤ
\mathbb{E} \E \EE 𝔼
\Pr \mathbb{P} \P \PP ℙ
\mathbbm{1} \mathbb{1} \mathbb{I} \mathbbm{I} \1 𝟙 𝕀
\mathrm{Var} \mathbb{V}
\mathrm{e}
\#
""")

# Built-in functions, which may be written bare, as a command, or in \mathrm, \text or \operatorname.
WORDS = _spellings(r"""
\log log Log
\ln ln
\lg lg
\exp exp
\sqrt sqrt
\max max
\min min
\sup sup
\inf inf
\argmin argmin
\argmax argmax
\arg arg
\Pr Pr Prob prob
\mathrm{Var} Var var Variance variance VAR
\mathrm{Cov} Cov cov Covariance covariance COV
\mathrm{tr} tr Tr trace Trace
\mathrm{sign} sign sgn
\mathrm{abs} abs
\mathrm{card} card
\mathrm{diag} diag
\mathrm{rank} rank Rank
\mathrm{Unif} Unif unif Uniform uniform
\mathrm{Bernoulli} Bernoulli Bern Ber
\mathrm{supp} supp
\sinh sinh
\cosh cosh
\tanh tanh
\lim lim
\bmod mod bmod modulo
""")
# Those that a theory spells, each with its operator.
FUNCTIONS: dict[str, str] = merged("notation", "FUNCTIONS")
WORDS |= {spelling: name for name in FUNCTIONS for spelling in (name, name.lstrip("\\"))}

GREEK = _spellings(r"""
\alpha α
\beta β
\gamma γ
\delta δ
\epsilon \varepsilon \eps ε ϵ
\zeta ζ
\eta η
\theta θ
\vartheta ϑ
\iota ι
\kappa κ
\lambda λ
\mu μ µ
\nu ν
\xi ξ
\pi π
\rho \varrho ρ
\sigma σ
\tau τ
\upsilon υ
\phi ϕ φ
\varphi
\chi χ
\psi ψ
\omega ω
\Gamma Γ \varGamma
\Delta Δ ∆ \varDelta
\Theta Θ \varTheta
\Lambda Λ \varLambda
\Xi Ξ \varXi
\Pi Π \varPi
\Sigma Σ \varSigma
\Phi Φ \varPhi
\Psi Ψ \varPsi
\Omega Ω \varOmega
\ell ℓ
c \complement
d \dd \diff
""")

FONTS = _spellings(r"""
\mathbf \bm \boldsymbol \pmb \bold \mathbold \bf \vb \mat \vect \mbf
\mathcal \cal
\mathscr
\mathfrak
\mathbb \mathbbm \mathds \Bbb
""")
ACCENTS = _spellings(r"""
\hat \widehat \Hat
\bar \overline \Bar \widebar
\tilde \widetilde \Tilde
\vec \overrightarrow \Vec
\dot \Dot
\ddot
\breve
\check
\acute
\grave
\mathring
\underline
""")
COMBINING_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0303": r"\tilde"}
SWITCHES = _commands("bf")  # fonts that last to the end of their braces
UPRIGHT = _commands("mathrm operatorname operatornamewithlimits mathsf mathtt mathit rm sf")
TEXT = _commands(
    "text textrm textit textbf textsf texttt textsc textnormal textup emph mbox hbox fbox intertext shortintertext"
)

SIZES = _commands("left right middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
SPACES = _commands(", ; : > thinspace medspace thickspace enspace space") | {"~", "\\", "\\ ", "\\\n", "\\\t"}
INVISIBLE = _commands(
    "! / limits nolimits displaystyle textstyle scriptstyle nonumber notag allowbreak displaybreak qed qedhere "
    "square blacksquare Box checkmark small footnotesize scriptsize tiny large Large normalsize hline strut mathstrut "
    "relax it protect noindent centering negthinspace pause"
)
INVISIBLE_WITH_ARGUMENT = _commands("phantom hphantom vphantom vspace color cancelto")
TRANSPARENT = _commands(
    "boxed mathop mathrel mathbin mathord mathopen mathclose mathinner ensuremath cancel bcancel xcancel smash "
    "mathclap lefteqn mathnormal Aboxed num"
)
MARKING = _commands("boxed cancel bcancel xcancel underline")
FRACTIONS = _spellings(r"""
\frac \dfrac \tfrac \cfrac \nicefrac \sfrac
\binom \dbinom \tbinom
""")
# Commands of common packages that put brackets round their argument.
WRAPPERS = {
    r"\norm": (r"\lVert", r"\rVert"), r"\abs": (r"\lvert", r"\rvert"), r"\ceil": (r"\lceil", r"\rceil"),
    r"\floor": (r"\lfloor", r"\rfloor"), r"\set": (r"\{", r"\}"),
}  # fmt: skip
CLOSERS = frozenset((")", "]", "}", r"\}", r"\rangle", r"\rfloor", r"\rceil", r"\rvert", r"\rVert", r"\end"))
# Commands that only the parser looks at.
PARSED = _commands("over choose atop pmod vdots ddots dagger lvert rvert lVert rVert")
LAYOUTS = words(
    "aligned align alignat alignedat split gathered gather multline multlined eqnarray equation array flalign "
    "subequations"
)

# Words that are prose wherever they stand, and short words that are no product of letters.
PROSE = words(
    "for all any every each some if iff and or not where when whenever with since because so then thus hence therefore "
    "otherwise else such that by is are the as we let given of in on to s.t. st i.e. e.g. implies exists there holds "
    "assume suppose provided assuming using from a.s. w.p. i.i.d. iid which subject"
)
SHORT_WORDS = words(
    "err Err erm ERM opt OPT bad val acc reg obj mse MSE RSS SSE MLE MAP OLS VC UC KL emp out new old avg Rad dim "
    "Alg ALG alg dom Dom Reg SST SSR TSS MAE RMSE ELBO NLL AIC BIC JSD MMD SNR"
)


def ends_operand(token: Token) -> bool:
    return (
        token.kind in ("number", "symbol", "name")
        or token.value in CLOSERS
        or token.value in ("!", "'", "|", r"\|", r"\%")
    )
