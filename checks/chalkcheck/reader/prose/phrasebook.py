"""Phrases that change nothing in what a sentence says: "clearly", "expanding the square", "by Jensen's inequality".

Each pattern here can only make a sentence understood. So a word belongs here only if no use of it, in its pattern,
restricts, denies, approximates or updates anything. Patterns match a sentence's shape: its words in lower case, each
with a space after it, with `@` for a formula that names something and `#` for one that states something.
"""

import re


def _one_of(listed: str) -> str:
    """A pattern for any of the phrases between the bars."""
    return "(?:" + "|".join(f"{phrase} " for phrase in sorted(listed.split("|"), key=len, reverse=True)) + ")"


def _any_word(listed: str) -> str:
    return _one_of("|".join(listed.split()))


def _verbs(listed: str) -> str:
    """Each as it is, and with -ing."""
    forms = (rf"{verb} {verb.removesuffix('e')}{verb[-1]}?ing" for verb in listed.split())
    return _any_word(" ".join(forms))


_ADVERB = _one_of(
    "simply|easily|directly|immediately|readily|evidently|trivially|certainly|of course|thereby|anyway|again|"
    "once more|once again|just|lastly|firstly|secondly|thirdly|meanwhile|together|altogether|overall|in total|in turn|"
    "all in all|in short|in the same way|explicitly|actually|really|term by term|termwise|entrywise|step by step|"
    "as well|too|besides|accordingly|namely|to begin with|to start with|in addition|additionally|further|at once|"
    "by hand|straightforwardly|plainly|naturally|surely|at last|in the end|quickly|carefully|as follows|as before|"
    "as above|as usual|as always|as desired|as required|as claimed|as expected|as needed|as wanted|as stated|"
    r"as promised|as asserted|as was to be shown|as is well known|q\.e\.d\.?|qed|"
    "natürlich|offenbar|schließlich|außerdem|durch ausmultiplizieren|durch umformen|durch einsetzen|durch ableiten|"
    "was zu zeigen war|claramente|finalmente|además|derivando|desarrollando|simplificando|en développant|cqfd"
)
_RESULT = "(?:the |our |this )(?:desired |required |claimed |stated )?" + _any_word(
    "claim result proof lemma theorem proposition statement bound inequality identity formula argument derivation "
    "computation calculation goal conclusion expression answer"
)
_PROVES = _any_word("is proves shows establishes gives yields completes concludes finishes verifies confirms matches")
_WANTED = "(?:exactly |precisely )?what (?:we |was )(?:wanted |needed |had |set out |claimed )?(?:to (?:show|prove) )?"
_CLOSING = (
    rf"(?:(?:which |this |that )(?:is {_WANTED}|{_PROVES}(?:{_RESULT}|it ))|(?:proving |completing ){_RESULT}|"
    rf"{_RESULT}(?:follows |is proved |is complete )|(?:we are |we're )?done )"
)

_NAMES = (
    "jensen markov chebyshev cauchy schwarz cauchy-schwarz cauchy-schwartz young hölder holder minkowski bernoulli "
    "boole bayes pascal gauss morgan fubini hoeffding chernoff gibbs am-gm taylor tonelli"
)
_QUANTITIES = (
    "sum sums product products square squares cube cubes norm norms variance variances covariance expectation "
    "expectations mean gradient gradients derivative derivatives hessian trace transpose transposes inverse "
    "logarithm logarithms log logs exponential exponentials exponent exponents power powers difference ratio "
    "loss risk objective cost error bias probability probabilities likelihood log-likelihood expression expressions "
    "numerator numerators denominator denominators fraction fractions lhs rhs side penalty regularizer regulariser "
    "residual average sigmoid moment discriminant quadratic polynomial series summation summations integral "
    "term terms bracket brackets total count value answer area"
)
# What is worked on, and the laws that hold of everything.
_WORKING = (
    "the a an this that these those it them its their our both each every all everything other another one two three "
    "of to on in into from by with out through over across inside outside along between and then under de "
    "sides left right left-hand right-hand hand like common cross middle factor factors parentheses parenthesis "
    "binomial constant constants coefficient coefficients scalar scalars index indices unknown variable variables "
    "sign signs entry entries function functions matrix vector vectors inner dot squared inequality inequalities "
    "equation equations equality identity identities formula formulas bound bounds rule rules law laws property "
    "properties theorem expansion algebra arithmetic computation calculation simplification manipulation "
    "manipulations rearrangement differentiation cancellation substitution application factorisation factorization "
    "multiplication linearity bilinearity additivity distributivity distributive commutativity associativity cyclic "
    "cyclicity triangle union chain tower total complement geometric telescoping inclusion-exclusion direct short "
    "simple quick straightforward routine little some bit elementary basic standard usual easy well-known familiar "
    "classical same similar twice first second third last remaining resulting partial natural expected empirical "
    "sample indicator shortcut homogeneity independence non-negativity nonnegativity positivity"
)
# These lean on what the text says elsewhere, or was told.
_REFERENCES = (
    r"assumption assumptions hypothesis hypotheses definition definitions construction lemma proposition corollary "
    r"claim result results fact facts part line lines display eq eq\. eqn\. previous preceding earlier above before "
    r"hint lecture lectures class notes problem question exercise"
)
# Each is a reason only once the text has assumed its adjective of something.
PROPERTIES = {
    "convexity": "convex",
    "concavity": "concave",
    "symmetry": "symmetric",
    "monotonicity": "increasing",
    "orthogonality": "orthogonal",
}
_SET_PHRASES = _one_of(
    r"mean value theorem|fundamental theorem of calculus|"
    r"with respect to|w\.r\.t\.|wrt|order of|square roots?|absolute values?|expected value|change of variables|"
    r"quotient rule|previous step|last step|induction hypothesis|inductive hypothesis|(?<=ing )up(?! to)|"
    r"them up|out front|"
    r"(?<=from )here|(?<=rule )for|(?<=formula )for|(?<=identity )for|(?<=rules )for"
)
LABEL = r"(?:\d+(?:\.\d+)*[a-z]? |\((?:\d+(?:\.\d+)*[a-z]?|[a-z]|[ivx]+|[^\w\s]+|\w+:\S+)\) )"
_WORDS = " ".join((_QUANTITIES, _WORKING, _REFERENCES, *PROPERTIES, *(f"{name}(?:'s?)?" for name in _NAMES.split())))
_OBJECT = rf"(?:{_SET_PHRASES}|{_any_word(_WORDS)}|(?:for |at )?@ |over # (?=, )|{LABEL})"

_OPERATIONS = _verbs(
    "expand simplify rearrange factor factorise factorize differentiate combine sum add subtract multiply divide "
    "square exponentiate collect group regroup gather cancel distribute rewrite compute calculate evaluate split "
    "separate isolate move pull bring clear reindex re-index telescope unroll transpose substitute plug insert apply "
    "use invoke chain merge bound cross-multiply open unfold count flip rationalise rationalize"
)
_TAKEN = "(?:the |a )?(?:natural |partial |second )?" + _one_of(
    "expectations?|expected values?|logs?|logarithms?|derivatives?|gradients?|square roots?|transposes?|traces?|"
    "norms?|variances?|exponentials?|sums?|complements?|reciprocals?|absolute values?|differences?|squares?"
)
_DOING = (
    rf"(?:{_OPERATIONS}|{_verbs('take')}{_TAKEN}|{_verbs('complete')}the square |"
    rf"{_verbs('write work carry')}(?:\w+ )?out |"
    rf"{_verbs('swap exchange interchange switch change')}(?:the )?(?:order of (?:the )?)?(?:two )?"
    rf"(?:sums?|summations?|expectations?) |{_verbs('put')}(?=(?:\S+ ){{0,4}}(?:over |, |gives |yields |we ))|"
    rf"{_verbs('remove')}(?:the )?(?:brackets|parentheses) |"
    r"dropping (?:the|a) (?:non-negative|nonnegative|positive|negative) terms? )"
)
_CITING = _one_of("by|from|via|using|due to|thanks to|according to|in view of|because of|on account of")
_SOME_WORK = r"(?:some |a little |a bit of )?(?:algebra|simplification|rearrangement) "
_REASON = (
    rf"(?:(?:(?:if |when )?we (?:can |may |will )?(?:(?:begin|start) by )?|let us |let's )?{_DOING}|{_CITING}|"
    rf"(?:after|upon|on|with) (?={_DOING}|{_SOME_WORK})|over (?=a common denominator ))"
)
_PHRASE = rf"{_REASON}(?:{_OBJECT}|{_DOING})*"
# A phrase does not end on a word that wants another after it.
_WHOLE = "".join(rf"(?<!\b{word} )" for word in ("the", "a", "to", "of", "in", "by", "on", "that", "with", "from"))
_SHOWS = (
    r"(?:, )?(?:then |now |also |thus |therefore )?"
    + _one_of(
        "gives?|yields?|shows?|implies|imply|tells us|says|states|leads to|produces|results in|reveals|leaves|giving|"
        "yielding|becomes|simplifies to|reduces to|expands to|expands as|factors as|can be rewritten as|"
        "can be written as|to get|to obtain|to find|to see|to conclude|to arrive at"
    )
    + "(?:us )?(?:that )?"
)
_FACT = "(?:the |our )(?:elementary |standard |basic |well-known |familiar |simple )?" + _any_word(
    "fact identity inequality bound formula relation expansion estimate equation"
)
_KINDS = _any_word(r"\w+-hand left right second first squared partial expected empirical cross middle")
_QUANTITY = (
    rf"(?:the |its |their |our ){_KINDS}*{_any_word(_QUANTITIES)}(?:of (?:@ |the \w+ )|(?:with respect to|in) @ )*"
)
_DERIVED = _any_word("gradient derivative hessian")
_ELEMENTARY = r"(?:the )?(?:natural )?(?:logarithm|log|exponential|square root|@) (?:function )?"
# What is true whatever the text is about.
_TRUISM = (
    rf"(?:(?:(?:a|an|any|every|the) )?(?:real )?(?:square|norm|variance|absolute value)s? (?:of (?:a )?reals? "
    rf"(?:numbers? )?)?(?:is|are) (?:always )?(?:non-?negative|never negative) |"
    rf"(?!@ ){_ELEMENTARY}is (?:strictly )?(?:increasing|monotone|monotonic|convex|concave|positive) |"
    rf"(?:the )?(?:expectation|trace|derivative|gradient|sum|transpose) is (?:linear|cyclic) |"
    rf"{_QUANTITY}(?:telescopes|cancels?) (?:out )?)"
)
_START = "(?:^|(?<=[,;:(↵⇒] )|" + "|".join(rf"(?<=\b{word} )" for word in ("and", "so", "then", "hence", "thus")) + ")"
_START = rf"(?:{_START}|(?<=\btherefore )|(?<=\bnow ))"
_THE_REST = "^(?:the rest is|(?:you|we) may use) "
_FORMULA = r"(?=(?:: )?# )"
_USED = r"(?:where |here )?(?:in the \w+ (?:step|line) (?:, )?)?we (?:have )?(?:used|applied) "

# Each row is a pattern, and the words that it comes to. They are applied in this order.
_ROWS = (
    (rf"^(?:since|because) (?=# (?:, )?{_CLOSING}$)", "then"),
    (rf"(?<=# )(?:, )?(?:and |so |, )*{_CLOSING}$|^(?:and |so |hence |thus )?{_CLOSING}$", ""),
    (rf"^(?:step |part )?(?:{LABEL}|[a-z] )(?:[:)] |$)|^lhs (?=#)|(?<=# )rhs $", ""),
    (r"^(?:evidently|trivially|certainly|plainly|of course|again|altogether|lastly|accordingly) (?=(?:, )?# )", "then"),
    (_ADVERB, ""),
    (rf"i (?=(?:can |will |then |now )?(?:(?:get|got|have|obtain|find|see|conclude) |{_OPERATIONS}))", "we"),
    (rf"{_START}(?:first|second|third|next) (?=, |we |note |notice |observe |suppose |assume |by |#|{_DOING})", ""),
    (r"(?:(?<=\bwe )|(?<=\bwe can ))(?:first|next|then|thus|therefore|now|also|finally|clearly|will) (?=\w)", ""),
    (r"(?:(?<=\bnote )|(?<=\bnotice )|(?<=\bobserve ))(?:first|next|also|now) ", ""),
    (r"we (?:begin|start) by (?:noting|observing) |it is (?:well known|well-known|a standard fact) ", "note"),
    (r"it turns out |in this case (?:, )?(?=#|we )|leaving (?=#)", "then"),
    (r"remember (?=that )", "recall"),
    (r"(?:the following (?:identity|inequality|bound) holds |the following holds )(?=: #)", "then"),
    (r"the following (?:(?:chain of )?(?:identity|inequality|inequalities|bound|equation|equalities) )?", ""),
    (
        r"^(?:we (?:proceed |argue |(?:prove|show) (?:this|it|the \w+) )?|the proof is |proof )?"
        r"(?:by|use) (?:mathematical |strong )?induction (?:(?:on|over) @ )?$",
        "",
    ),
    (r"^(?:there are|we consider|we distinguish|we have|we split into|consider) (?:two |three )?cases (?:: )?$", ""),
    (rf"^{_PHRASE}{_WHOLE}{_PROVES}{_RESULT}$", ""),
    (rf"{_THE_REST}{_OBJECT}+$", ""),
    (  # a student's remark on the sheet takes back none of their own steps
        r"^(?:i (?:think|believe|suspect) (?:that )?|maybe |perhaps )?(?:there is a typo in )?"
        r"the (?:sheet|handout|problem statement|question) "
        r"(?:(?:is missing|has|contains) a (?:sign|factor|typo|misprint|sign error) )?$",
        "",
    ),
    (r"\( think of @ as (?:an?|the) \w+ \) |(?<=# )(?:holds|is true) ", ""),
    (rf"(?<=# )(?:, )?(?:since|because|as) {_TRUISM}$", ""),
    (rf"{_START}(?:since |because |as )?{_TRUISM}(?=, |: |we |so |$)", "then"),
    (
        rf"{_START}(?:we )?(?:set|setting|equate|equating) (?:the (?:derivative|gradient)|this|it) "
        r"(?:(?:of|with respect to) @ )*(?:equal )?to (?:zero|0|@) (?:and solving (?:for @ )?)?",
        "then",
    ),
    (rf"{_START}(?:solving|solve) (?:(?:this|it) )?(?:for @ )?(?:{_SHOWS}|(?=[,:] |we ))", "recall"),
    (rf"(?<=# )(?:back )?(?:into|in) (?:the |this |\(){_OBJECT}*(?=, |we |{_SHOWS})", ""),
    (rf"{_START}(?:using|by|from|applying|use) {_FACT}(?:that )?(?=# (?!$))", "using"),
    (rf"{_START}{_USED}(?:{_FACT})?(?:that )?(?=# )", "using"),
    (rf"{_START}{_USED}{_OBJECT}+$", ""),
    (rf"^we use {_FACT}(?:that )?(?=# $)", "recall"),
    (
        rf"{_START}(?:where |here )?(?:this|which|the \w+ (?:step|line|equality|inequality)) "
        rf"(?:uses|(?:follows|holds|comes|is) (?:by|from|due to)) {_OBJECT}+{_WHOLE}(?=[,;:)↵] |$)",
        "",
    ),
    (rf"{_START}{_PHRASE}{_WHOLE}(?=with # )", ""),
    (
        rf"{_START}{_PHRASE}(?:reverses|flips|preserves|keeps) the (?:inequality|sign|direction|order) (?=[,:] |$)",
        "then",
    ),
    (rf"{_START}(?:plugging|substituting) (?:it |this |them )?(?:back )?in (?=, |we |gives )", "then"),
    (rf"{_START}(?:{_PHRASE}|which |{_OBJECT}+){_WHOLE}(?<!^@ ){_SHOWS}", "then"),
    (rf"(?:(?<=# )|(?<=# , )|(?<=# \( )){_PHRASE}{_WHOLE}(?=[,;)↵] |$|and |so )", ""),
    (rf"{_START}{_PHRASE}{_WHOLE}(?<!\busing )(?<!\bapplying )(?:as )?(?=[,:↵] |$|we |it |one )", "then"),
    (rf"{_START}(?:by|from|using) {_OBJECT}+{_WHOLE}(?=# (?:$|for |, so |, and ))", "then"),
    (rf"{_START}we (?:can )?{_OPERATIONS}(?:(?:this |it |{_QUANTITY})(?:as|to) )?(?=# )", "then"),
    (rf"(?:(?<=then )|(?<=we have )|(?<=we get )|(?<=obtain )|(?<=arrive at )|(?<=recall )){_FACT}{_FORMULA}", ""),
    (rf"{_START}{_QUANTITY}is (?:then|therefore|thus) {_FORMULA}", "then"),
    (rf"{_START}(?=the {_DERIVED}){_QUANTITY}is (?:given by )?{_FORMULA}", "then"),
    (rf"{_START}{_QUANTITY}(?:is|are|equals|satisfies|reads|is given by|is equal to) {_FORMULA}", ""),
    (rf"(?<=define ){_QUANTITY}(?:and {_QUANTITY})*(?:by |as |to be )?{_FORMULA}", ""),
    (rf"^to (?:see|show|prove|check|verify|get|obtain|bound|compute) (?:this |it |{_RESULT}|{_QUANTITY}), ", ""),
    (r"^to (?:begin|start|finish|conclude) , |\( \) ", ""),
)
# A row that holds one of these parts is slow to compile and to try. It waits for a sentence with the phrase beside it.
_CUES = {f"{_WHOLE}(?<!^@ ){_SHOWS}": _SHOWS, _PHRASE: _REASON, _USED: _USED, _THE_REST: _THE_REST}
RULES = tuple(
    (next((cue for part, cue in _CUES.items() if part in pattern), ""), pattern, plainly.split())
    for pattern, plainly in _ROWS
)

BORROWED = re.compile(
    rf"(?<!\S)(?!definition of (?:the |a )?[a-z]{{4}})(?<!induction )(?<!inductive ){_any_word(_REFERENCES)}|\(\S+\) "
)
NOTE = (
    r"(?![@#]|(?:for|at|in|on|over|to|with|under|along|inside|outside|between) )"
    rf"(?:since |because |as |{_REASON}|{_TRUISM}|{_OBJECT}|{_ADVERB}|[,;] |# )*"
)
_TOPICS = _any_word(
    "homework hw assignment pset set sheet week chapter section solution solutions answer answers proof proofs "
    "derivation introduction overview background summary conclusion discussion review appendix main setup set-up "
    "setting notation preliminaries statement analysis warm-up calculus linear regression ridge logistic least "
    "descent learning theory machine concentration decomposition bias-variance losses general "
    "tail tails gaussian gaussians perceptron stochastic convergence kl divergence entropy elbo eigenvalues matrices "
    "optimisation optimization boosting kernels estimation one-sided two-sided regularisation regularization stability"
)
TOPIC = rf"(?:{_OBJECT}|{_DOING}|{_TOPICS}|[,:&] |[a-z] )*"
