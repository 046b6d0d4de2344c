"""A formula with the words that describe it, and what the two state together."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..formula import Mark, Node, chain, listed, negated, predicate
from ..formula.patterns import peel, subject_side, tuple_items
from .sentences import Math
from .templates import filled

OPTIMA = frozenset(("minimises", "maximises"))
_OF_A_RANDOM_VARIABLE = frozenset(
    ("independent", "i.i.d.", "bernoulli", "rademacher", "standard normal", "pairwise independent", "uncorrelated")
)
_LAW_LETTERS = ("D", "P", "Q", r"\mathcal{D}", r"\mathcal{P}", r"\mu")
_PREPOSITIONS = frozenset(("of", "that", "which", "whose", "in", "on", "from", "to", "at", "by", "as", "than"))

# In these templates X is the subject and A the argument of the words.
_PATTERNS = {
    "shape": r"X \in \mathbb{R}^A",
    "event": r"X = \{A\}",
    "=": "X = A",
    "drawn": r"X \sim A",
    "mean of": r"X = \mathbb{E}[A]",
    "variance of": r"X = \mathrm{Var}(A)",
    "indicator of": r"X = \mathbb{1}[A]",
}
_FORMULAS = {"idempotent": "X X = X", "positive probability": r"\Pr[X] > 0"}
# A property that `formula` knows, its subject, and its argument.
_PROPERTIES: dict[str, list[tuple[str, ...]]] = {
    "centred": [("mean", "X", "0")],
    "standardised": [("variance", "X", "1")],
    "rademacher": [("uniform", "X", r"\{-1, 1\}")],
    "orthonormal": [("orthogonal", "X"), ("unit", "X")],
    "full column rank": [("invertible", r"X^\top X")],
    "full row rank": [("invertible", r"X X^\top")],
    "standard normal": [],  # its law is in the pattern
    "real": [],
    "harmless": [],
}

_OF_A_FORM = {"positive": "positive definite", "non-negative": "positive semidefinite"}
_PROPER_SUBSET = ["symbol", r"\subset", "symbol"]


@dataclass
class Description:
    noun: str = ""
    plural: bool = False
    adjectives: list[str] = field(default_factory=list)
    arguments: dict[str, Node] = field(default_factory=dict)  # by the meanings of `ARGUMENTS`, and "shape"
    unknown: list[str] = field(default_factory=list)  # the words that were not understood
    verb: bool = False
    arbitrary: bool = False  # "any", "arbitrary"
    definite: bool = False  # "the"
    members: str = ""  # of a set, by the meanings of `MEMBERS`

    def __bool__(self) -> bool:
        return bool(self.noun or self.adjectives or self.arguments)

    @property
    def trails_off(self) -> bool:
        """After "the number of", neither an adjective nor a "such that" is about the subject."""
        return not _PREPOSITIONS.isdisjoint(self.unknown)


@dataclass
class Item:
    maths: list[Math]
    description: Description
    joiner: str | Mark = ""  # what stands between it and the item before
    condition: bool = False  # it follows a "such that"
    embedded: bool = False  # it stands inside words that were not understood
    loose: bool = False  # it comes straight after such a word
    qualified: bool = False  # such a word comes straight after it: "$X = Y$ in distribution"

    @property
    def math(self) -> Math:
        return self.maths[-1]

    @property
    def node(self) -> Node:
        return listed([math.node for math in self.maths])

    @property
    def is_lone(self) -> bool:
        """Whether it names something, and states nothing."""
        return self.node.kind not in ("chain", "quantified") and not self.math.links

    @property
    def says_something(self) -> bool:
        stated = bool(self.math.links) or self.node.kind == "quantified"
        return stated or (self.description.verb and bool(self.description))

    @property
    def subject(self) -> Node:
        node = self.node
        return (subject_side(node) or node.args[0]) if node.kind == "chain" else node

    @property
    def noun(self) -> str:
        """As stated, or as the adjectives imply."""
        noun, adjectives = self.description.noun, self.description.adjectives
        if noun in ("", "number") and not _OF_A_RANDOM_VARIABLE.isdisjoint(adjectives):
            return "sample" if "drawn" in self.description.arguments else "random variable"
        if not noun and "uniform" in adjectives and "within" in self.description.arguments:
            return "distribution" if peel(self.subject)[0].text in _LAW_LETTERS else "random variable"
        if not noun and not {"finite", "infinite", "non-empty"}.isdisjoint(adjectives):
            return "set"
        typed = self.node.kind == "chain" and self.node.args[1].text in (r"\in", ":")
        return noun or ("number" if "real" in adjectives and not typed else "")

    @property
    def pattern(self) -> Node:
        """The formula, with what the words add to its shape: "a function from $A$ to $B$" is `f : A \\to B`."""
        node, arguments = self.node, self.description.arguments
        if draw := self._draw:
            return draw
        if not self.is_lone:
            return node
        if "standard normal" in self.description.adjectives:
            return filled(r"X \sim \mathcal{N}(0, 1)", node.span, X=node)
        if whole := self._whole:
            every = self.description.definite and not self.description.unknown
            return chain(node, "=" if every else r"\subseteq", whole)
        if best := self._best:
            return chain(node, r"\in", best)
        if "to" in arguments and "within" in arguments:
            return filled(r"X : A \to B", node.span, X=node, A=arguments["within"], B=arguments["to"])
        key = next((key for key in _PATTERNS if key in arguments), "")
        return filled(_PATTERNS[key], node.span, X=node, A=arguments[key]) if key else node

    @property
    def _draw(self) -> Node | None:
        """`S \\sim D^n`, for "an i.i.d. sample from $D$" that has a name."""
        node, arguments = self.node, self.description.arguments
        if "drawn" not in arguments or "i.i.d." not in self.description.adjectives:
            return None
        entries = tuple_items(node.args[2]) if node.kind == "chain" and len(node.args) == 3 else ()
        last = [part.args[1] for entry in entries[-1:] for part in entry.walk() if part.kind == "sub"]
        size = last[0] if last else arguments.get("size") if node.kind == "symbol" else None
        if size is None:
            return None
        drawn = filled(r"X \sim D^n", node.span, X=node, D=arguments["drawn"], n=size)
        return Node("chain", "", node.args + drawn.args[1:], node.span) if last else drawn

    @property
    def _whole(self) -> Node | None:
        """All the things that "a set of" them may hold."""
        members, arguments, span = self.description.members, self.description.arguments, self.node.span
        if members == "function" and "to" in arguments and "within" in arguments:
            return Node("infix", r"\to", (arguments["within"], arguments["to"]), span)
        return filled(members, span) if members.startswith("\\") and "within" not in arguments else None

    @property
    def _best(self) -> Node | None:
        """The set of which "a minimiser of $f$ over $A$" is a member."""
        arguments, span = self.description.arguments, self.node.span
        key = min(OPTIMA.intersection(arguments), default="")
        if not key:
            return None
        called = arguments[key].kind == "product"
        bound = arguments[key].args[1].args[0] if called else filled(r"\xi", span)
        operator = r"\arg\min" if key == "minimises" else r"\arg\max"
        template = operator + (r"_{u \in A}" if "within" in arguments else "_u") + " F(u)"
        function = arguments[key].args[0] if called else arguments[key]
        return filled(template, span, u=bound, F=function, A=arguments.get("within", bound))

    @property
    def within(self) -> Node | None:
        arguments = self.description.arguments
        uniform = "uniform" in self.description.adjectives and self.noun != "distribution"
        return None if "to" in arguments or uniform or self._best else arguments.get("within")

    def properties(self) -> list[Node]:
        """What its adjectives state."""
        adjectives = [word for word in self.description.adjectives if not (word == "i.i.d." and self._draw)]
        stated = [node for word in adjectives for node in self._adjective(word)]
        return stated + [node for key in self.description.arguments for node in self._argument(key)]

    def stricter(self) -> list[Node]:
        """What many writers mean by "increasing", a "positive matrix" and `\\subset`, beyond what all do."""
        words = [word for word in self.description.adjectives if word in ("increasing", "decreasing")]
        strict = [predicate(f"strictly {word}", self.subject) for word in words]
        signs = [word for word in self.description.adjectives if word in _OF_A_FORM and self.noun == "matrix"]
        strict += [predicate(_OF_A_FORM[word], self.subject) for word in signs]
        if [part.text if part.kind == "sign" else part.kind for part in self.node.args] == _PROPER_SUBSET:
            strict.append(chain(self.node.args[0], r"\ne", self.node.args[2]))
        return strict

    def likely(self) -> list[Node]:
        """What many writers mean by its words, and a proof may be granted."""
        constant = self.description.arguments.get("sub-gaussian")
        return [predicate("sub-gaussian about 0", self._described, constant)] if constant else []

    @property
    def _described(self) -> Node:
        """The subject, with its range if the formula gives one."""
        return self.node if self.node.kind == "chain" and self.node.args[1].text != "=" else self.subject

    def _adjective(self, word: str) -> list[Node]:
        subject, span = self.subject, self.subject.span
        if word in _FORMULAS:
            return [filled(_FORMULAS[word], span, X=one) for one in subject.items]
        if word == "infinite":
            return [negated(predicate("finite", one)) for one in subject.items]
        if word in _PROPERTIES:
            return [
                predicate(name, *(filled(part, span, X=subject) for part in parts))
                for name, *parts in _PROPERTIES[word]
            ]
        parameter = self.description.arguments.get({"uniform": "within", "bernoulli": "parameter"}.get(word, word))
        return [predicate(word, self._described, *filter(None, [parameter]))]

    def _argument(self, key: str) -> list[Node]:
        subject, span, arguments = self.subject, self.subject.span, self.description.arguments
        argument = arguments[key]
        if key in ("mean", "variance"):
            return [predicate(key, self._described, argument)]
        if key in ("rows", "columns"):
            return [predicate(key, subject, argument)]
        if key == "minimiser":
            return [filled(r"A \in \arg\min_u X(u)", span, X=subject, A=argument, u=filled(r"\xi", span))]
        if key == "copies":
            return [predicate("identically distributed", listed([subject, argument]))]
        if key == "independent":  # which says nothing of the subjects among themselves
            return [predicate(key, listed([one, argument])) for one in subject.items]
        if key == "size" and self.noun == "set":
            return [predicate("finite", subject), filled("|X| = A", span, X=subject, A=argument)]
        if key == "eigenvector" and "eigenvalue" in arguments:
            scaled = filled("A X = (c) X", span, X=subject, A=argument, c=arguments["eigenvalue"])
            return [scaled, predicate("non-zero", subject)]
        if key in ("eigenvector", "eigenvalue") and len({"eigenvector", "eigenvalue"} & arguments.keys()) < 2:
            return [predicate(key, subject, argument)]  # not read, and so reported
        return [chain(subject, key, argument)] if key in (r"\ge", r"\le", "<", ">") else []

    def statements(self) -> list[Node]:
        """All that it states, if its symbols are known already."""
        stated = [self.pattern] if self.pattern != self.node or not self.is_lone else []
        if (within := self.within) and self.noun not in ("distribution", "function"):
            stated.append(chain(self.subject, r"\subseteq" if self.noun == "set" else r"\in", within))
        if self.noun in ("integer", "natural"):
            stated.append(predicate(self.noun, self.subject))
        return stated + self.properties()
