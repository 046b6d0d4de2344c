"""The words that are understood. Each table maps a phrase, as a tuple of words, to what it means."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, TypeVar

from .sentences import Atom, text_of

Meaning = TypeVar("Meaning")
_LONGEST_PHRASE = 6

Cue = Literal[
    "none", "let", "choose", "define", "assume", "goal", "demand", "then", "so", "note",  # what a main clause does
    "each", "for", "if", "otherwise", "setting", "where", "exists", "some", "since", "using",  # what qualifies one
]  # fmt: skip


def table(phrases: Mapping[Meaning, str]) -> dict[tuple[str, ...], Meaning]:
    return {tuple(phrase.split()): meaning for meaning, listed in phrases.items() for phrase in listed.split("|")}


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def phrase_at(atoms: Sequence[Atom], at: int, phrases: Mapping[tuple[str, ...], Meaning]) -> tuple[int, Meaning] | None:
    """The length and the meaning of the longest phrase that starts there."""
    words = tuple(map(text_of, atoms[at : at + _LONGEST_PHRASE]))
    return next(((size, phrases[words[:size]]) for size in range(len(words), 0, -1) if words[:size] in phrases), None)


_CUES: dict[Cue, str] = {
    "let": "let|fix|consider|given|take|draw|sei|seien|sea|sean|soit|soient|sia|siano|seja|sejam",
    "choose": "choose|pick|select",
    "define": "define|denote|set|put|write|call|defined as|defined by|definiere|setze|definimos|posons",
    "assume": "assume|suppose|say that|may use that|may use the fact that|may use|can use that|are given that|"
    "are given|are told|"
    "is given that|are told that|angenommen|supongamos|suponga|supposons|supponiamo|suponha",
    "goal": "show|prove|verify that|deduce that|claim that|establish that|demonstrate that|argue that|zeigen sie|"
    "zeige|beweisen sie|demuestre|demuestra|montrer|montrez",
    "demand": "want|wish|need|needs|require|requires|suffices|is enough|is sufficient|would like|remains to|"
    "have to|goal is|aim is|to ensure|to guarantee|to make|to get|to obtain|to have|in order|find|seek|"
    "queremos|necesitamos|basta|wollen|brauchen|genügt|voulons|suffit",
    "then": "then|we have|we also have|we now have|we get|we obtain|we find|we see|we can write|we may write|one has|"
    "one gets|it holds|it follows|we conclude|we deduce|we arrive at|gives|yields|leads to|becomes|we can show|"
    "one can show|easy to show|simple to show|can be shown|we compute|we can conclude|we can see|dann|entonces|alors|"
    "easy to see|easy to check|easily seen|we can obtain|we can get|we can easily obtain|we can derive|we derive|"
    "we calculate|we can compute|we can bound|we bound|we will have|we will get|we thus have|we therefore have|"
    "we end up with|we can rewrite|we rewrite|can be rewritten as|simplifies to|reduces to|says that|tells us|"
    "shows that|is clear that|one checks|is given by|can be written as|can be expressed as|"
    "it is easy to see|it is easy to check|it is easy to show|it is easy to verify|it is easily seen|it is clear|"
    "it is straightforward to check|it is straightforward to verify|it is immediate|it can be shown|we check|"
    "we verify|one finds|one obtains|one sees|one verifies|one computes|one can check|one can see|one can verify|"
    "we can check|we can verify|we may conclude|we infer|we learn|we reach|we are left with|we have shown|we got|"
    "we can deduce|we can simplify|we can expand|we must have|we start from|we start with|we begin with|"
    "erhalten wir|ergibt sich|folgt|obtenemos|se tiene|on obtient|on trouve",
    "so": "so|hence|thus|therefore|consequently|whence|this implies|which implies|this means|which means|this shows|"
    "which shows|this proves|have shown|in particular|finally|equivalently|that is ,|i.e.|in other words|"
    "as a result|as a consequence|in conclusion|in summary|to sum up|also gilt|"
    "daher|somit|folglich|damit|luego|ainsi|por lo tanto|donc",
    "note": "note|we note|we observe|we notice|notice|observe|recall|clearly|obviously|we know|"
    "moreover|furthermore|similarly|likewise|indeed|"
    "on the other hand|on the one hand|conversely|in fact|es gilt|tenemos|on a",
    "each": "for all|for any|for every|for each|for arbitrary|für alle|für jedes|para todo|para cada|pour tout",
    "for": "for|für|para|pour",
    "if": "if|when|whenever|provided|as long as|as soon as|once|so long as|assuming|given that|in case|in the case|"
    "under the assumption|on the event|wenn|falls|si|cuando|lorsque",
    "otherwise": "otherwise|else|if not ,",
    "setting": "setting|taking|choosing|putting|letting|picking|plugging|substituting|solve|solving|at|"
    "the choice|with the choice",
    "where": "where|here|with|wobei|donde|où",
    "exists": "there exists|there exist|there is|there are|we can find|there must be|there must exist",
    "some": "for some|for at least one",
    "since": "since|because|as",
    "using": "using|use|used|uses|by|from|applying|apply|contradicts|contradicting|expanding|simplifying|rearranging|"
    "factoring|factorising|factorizing|differentiating|integrating|combining|summing|adding|subtracting|multiplying|"
    "multiply|divide|subtract|expand|rearrange|simplify|differentiate|exponentiate|"
    "dividing|squaring|exponentiating|telescoping|iterating|unrolling|collecting|completing the square|"
    "taking expectations|taking the expectation|taking expectation|taking logs|taking logarithms|taking the log|"
    "taking the logarithm|taking the derivative|taking derivatives|taking the gradient|taking square roots|"
    "taking the transpose|taking transposes|putting it all together|putting it together|putting these together|"
    "putting everything together|putting this together",
}
CUES = table(_CUES)

ARROWS = table({
    "iff": "if and only if|if , and only if ,|iff|is equivalent to|exactly when|precisely when|just when",
    "implies": "implies|implies that|only if|guarantees|guarantees that|ensures|ensures that",
})  # fmt: skip

COMPARISONS = table({
    "=": "which equals|which is equal to|which simplifies to",
    r"\le": "which is at most|which is bounded above by|which is no more than|which is less than or equal to",
    r"\ge": "which is at least|which is bounded below by|which is no less than",
})  # fmt: skip

SUCH_THAT = table({True: "such that|so that|s.t.|s.t|with|satisfying|satisfies|satisfy|for which|that satisfies|"
                   "that satisfy|having|has|have|mit|con|avec|tal que|tel que"})  # fmt: skip

NOUNS = table({
    "number": "number|numbers|constant|constants|scalar|scalars|reals|threshold|step size|stepsize|learning rate|"
    "accuracy|"
    "regularization parameter|regularisation parameter|regularization strength|regularisation strength",
    "integer": "integer|integers|whole number|whole numbers",
    "natural": "natural|naturals|natural number|natural numbers",
    "element": "element|elements|point|points|data point|data points|member|members|index|indices|hypothesis|"
    "hypotheses|label|labels",
    "set": "set|sets|subset|subsets|class|hypothesis class|function class|domain|domain set|"
    "input space|instance space|label space|hypothesis space",
    "function": "function|functions|map|maps|mapping|predictor|classifier|labeling|labelling|loss function|"
    "loss functions|objective function|cost function",
    "sequence": "sequence|sequences",
    "vector": "vector|vectors|column vector|column vectors|weight vector|parameter vector|feature vector|"
    "feature vectors|label vector|target vector|response vector|vector of labels|vector of targets|vector of responses",
    "matrix": "matrix|matrices|design matrix|data matrix|feature matrix|weight matrix",
    "event": "event|events",
    "random variable": "random variable|random variables|r.v.|rv|rvs|bounded random variable|"
    "bounded random variables",
    "random vector": "random vector|random vectors",
    "distribution": "distribution|distributions|probability distribution|probability distributions",
    "sample": "sample|samples|draws|training set|training sample",
})  # fmt: skip

# What a set is a set of.
MEMBERS = table({
    "function": "functions|maps|mappings|hypotheses|classifiers|predictors|labelings|labellings|labeling functions",
    r"\mathbb{R}": "real numbers|reals",
    r"\mathbb{Z}": "integers",
    "element": "elements|points|indices|outcomes|labels",
})  # fmt: skip

ADJECTIVES = table({
    **{word: word for word in (
        "negative", "even", "odd", "symmetric", "positive definite", "square", "identity", "orthogonal", "diagonal",
        "convex", "concave", "differentiable", "increasing", "decreasing", "strictly increasing", "strictly decreasing",
        "finite", "empty", "distinct", "pairwise independent", "uncorrelated", "identically distributed",
        "infinite", "idempotent", "orthonormal", "rademacher",
    )},
    "positive": "positive|strictly positive",
    "non-negative": "non-negative|nonnegative|non negative",
    "non-positive": "non-positive|nonpositive",
    "non-zero": "non-zero|nonzero|not zero",
    "real": "real|real-valued|real valued",
    "invertible": "invertible|non-singular|nonsingular",
    "positive semidefinite": "positive semidefinite|positive semi-definite|positive-semidefinite|psd|p.s.d.",
    "non-decreasing": "non-decreasing|nondecreasing",
    "non-increasing": "non-increasing|nonincreasing",
    "non-empty": "non-empty|nonempty|not empty",
    "disjoint": "disjoint|pairwise disjoint|mutually exclusive",
    "independent": "independent|mutually independent|independently",
    "i.i.d.": "i.i.d.|i.i.d|iid",
    "uniform": "uniform|uniformly distributed|uniformly",
    "bernoulli": "bernoulli",
    "standard normal": "standard normal|standard gaussian",
    "smooth": "smooth",
    "lipschitz": "lipschitz|lipschitz continuous|lipschitz-continuous",
    "strongly convex": "strongly convex|strongly-convex",
    "sub-gaussian": "sub-gaussian|subgaussian|sub gaussian",
    "unit": "unit|unit norm|unit length",
    "positive probability": "positive probability|non-zero probability|nonzero probability",
    # True of every model that could refute a step, and of no use to a proof.
    "harmless": "discrete|integrable|square-integrable|finite mean|finite expectation|finite variance|finite variances|"
    "finite second moment|finite second moments|finite mean and variance",
    "full column rank": "full column rank|linearly independent columns",
    "full row rank": "full row rank|linearly independent rows",
    "centred": "centred|centered|zero-mean|mean-zero|zero mean|mean zero|mean 0",
    "standardised": "unit variance|unit-variance|variance one|variance 1",
})  # fmt: skip

# Phrases whose argument is the formula after them.
ARGUMENTS = table({
    "within": "in|on|over|of|from|taking values in|with values in|takes values in|that takes values in|"
    "which takes values in|"
    "that take values in|supported on|lying in|lies in|lie in",
    "to": "to|into",
    "drawn": "drawn from|sampled from|distributed as|according to|drawn according to|"
    "with distribution",
    "mean": "mean|expectation|expected value|common mean|finite mean|finite expectation",
    "variance": "variance|common variance|finite variance",
    "parameter": "parameter|success probability",
    "size": "of size|size|of cardinality",
    "independent": "independent of",
    "rows": "rows|whose rows are|rows are|rows given by",
    "columns": "columns|whose columns are|columns are|columns given by",
    "copies": "copies of",
    "mean of": "mean of|expectation of|expected value of",
    "variance of": "variance of",
    "indicator of": "indicator of|indicator of the event",
    "eigenvector": "eigenvector of",
    "eigenvalue": "eigenvalue",
    "minimises": "minimise|minimize|minimises|minimizes|minimiser of|minimizer of|minimising|minimizing",
    "maximises": "maximise|maximize|maximises|maximizes|maximiser of|maximizer of|maximising|maximizing",
    "minimiser": "minimiser|minimizer|a minimiser|a minimizer|global minimiser|global minimizer",
    "event": "event that",
    "=": "equal to|equals|equal|to be|as",
    r"\ge": "at least",
    r"\le": "at most",
    ">": "greater than|larger than",
    "<": "less than|smaller than",
})  # fmt: skip

# The adjectives that are said with "has" or "with".
POSSESSIONS = (
    "unit",
    "centred",
    "standardised",
    "positive probability",
    "full column rank",
    "full row rank",
    "harmless",
)
PADDING = table({True: "almost surely|a.s.|from now on|for now|as usual|for the moment|in what follows"})
VERBS = frozenset(["be", "is", "are", "denote", "denotes"])
FILLERS = word_set(
    "a an the any arbitrary fixed given two three that we us now also all both each every again further first next "
    "throughout and then some our its their it holds hold true parameter parameters drawn variable variables moreover "
    "additionally addition simplicity convenience for have by"
)
# "For" before these says what the sentence is about, and sets no condition.
NO_CONDITION = word_set(
    "simplicity convenience brevity contradiction sake this that part first second third last other left right lower "
    "upper base inductive induction converse term step problem question now"
)

SETTING_TO_ZERO = re.compile(
    r"\b(set|setting|sets|equate|equating|put|putting)\b.{0,40}\b(derivatives?|gradients?|partials?|it|this|them)\b"
    r".{0,40}\b(to|equal)\b(?! (get|obtain|find))|first-order (optimality )?condition",
    re.IGNORECASE,
)
