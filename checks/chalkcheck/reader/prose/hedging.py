"""Words around a formula that keep it from being plainly asserted: "with high probability", "it is not true that"."""

import re
from collections.abc import Container

from ..formula import names, spelled
from ..formula.patterns import is_subject, peel
from .sentences import Atom, Math, Sentence, Word, text_of
from .vocabulary import ADJECTIVES, BORROWINGS, DENIALS, GUARDS, HEDGES, PROPERTIES, SEQUELS, TRAITS, TUNING, phrase_at

_BREAKS = frozenset((",", ";", "so", "hence", "thus", "therefore", "then", "since", "because", "but", "which"))
DENIED = "the sentence denies it"
_DENIAL = re.compile(
    r"(?:not true|not the case|false|wrong|not follow|not hold|cannot say|cannot conclude) that (?:↵ )?@|"
    r"(?:not|cannot|never) have (?:↵ )?@|"
    r"@ (?:, which )?(?:(?:is|would be) (?:\w+ )?(?:false|wrong|incorrect|not true)|"
    r"(?:does not|cannot|need not) hold|fails)"
)
_NAMING = re.compile(r"\b(?:is|are|be)(?: (?:the|a|an)(?: \w+){1,2})?(?: @(?: ,)?(?: and| or)?)*$")
_LOCUS = re.compile(r"\b(?:boundary|curve|line|plane|hyperplane|surface|region) (?:\w+ ){0,2}(?:given by|is|becomes)$")
_HAVING = re.compile(r"\b(?:all|some|most|the|these|those|every|each)(?: \w+){1,2} ha(?:ve|s)$")
_REASON_IN_WORDS = re.compile(r"\b(?:since|because|as) [^@,]*(?=,|$)")
_BLANKET = re.compile(r"\ball \w+ are (?:\w+ )?(?:non-?negative|positive)|with (?:high )?probability.*following")
_ALTERNATIVES = re.compile(r"\beither\b.*\b(?:so|then|hence|thus|in which case)\b.* or ")
_HALF_IN_WORDS = re.compile(r"(?<!@ )(?<!@ , )(?<!holds )\b(?:iff|if and only if|(?:exactly|precisely) when) ")
_PLACE = re.compile(r"(?:, )?(?:on|over|inside|throughout)(?: the)?(?: \w+)? @|\( @ \)")
_PREMISE_IN_WORDS = re.compile(
    r"[^@]*\b(?:(?:is|are|was|were) \w|vanish)[^@]*?\b(?:so|hence|thus|therefore)(?: ,| we have)? @"
)
_STILL_A_CLAUSE = ("is true", "is equivalent", "exactly when", "precisely when", "just when")
_LIMIT = re.compile(r"infty|\\to\s*0")
_CHANCES = ("event", "probability")
# These refer to nothing that the text was told elsewhere.
_OWN_TERMS = re.compile(
    r"^given|given by|hypothesis (?:class|space|set)|(?:real|imaginary|positive|negative) part|definition of "
    r"(?:the |a )?(?:variance|covariance|expect|conditional|norm|trace|transpose|inner|dot|matrix|gradient|absolute)"
)


def mark_hedges(sentence: Sentence, stated: Container[str], spoken: str) -> None:
    """`stated` are the adjectives that the text has assumed of something, `spoken` a sentence of words before it."""
    atoms = sentence.atoms
    hedge = _hedge(atoms)
    for_example = sentence.outline.startswith(("for example", "for instance", "e.g."))
    all_words = _OWN_TERMS.sub("", sentence.outline).split()
    unstated = [word for word, adjective in PROPERTIES.items() if adjective not in stated]
    borrowed = next((word for word in all_words if word in BORROWINGS or word in unstated), "")
    tuning = [found[0].split()[0] for found in TUNING.finditer(sentence.outline)]
    limit = any(math.node.is_("infix", r"\to") and _LIMIT.search(spelled(math.node)) for math in sentence.maths)
    hedge = hedge or "in the limit" * limit or "either" * bool(_ALTERNATIVES.search(sentence.outline))
    reasons = [found[0] for found in _REASON_IN_WORDS.finditer(sentence.outline)]
    borrowed = borrowed or next(filter(None, (unstated_trait(reason, stated) for reason in reasons)), "")
    for stretch in _stretches(atoms):
        words = [text_of(atom) for at, atom in enumerate(stretch) if not phrase_at(stretch, at, ADJECTIVES)]
        words = " ".join(words).replace("and only if", "iff").replace("@ only if @", "@ @").split()
        denial = next((word for word in words if word in DENIALS), "")
        guards = [word for word in words if word in GUARDS] + ["example"] * for_example + tuning
        concludes = bool(stretch) and text_of(stretch[0]) in ("so", "hence", "thus", "therefore")
        if concludes and any(isinstance(atom, Math) and atom.links for atom in atoms[: atoms.index(stretch[0])]):
            borrowed = ""  # what was borrowed has been stated by now
        for math in stretch:
            if isinstance(math, Math):
                guard = next((word for word in guards if word not in _CHANCES or not _is_a_chance(math)), "")
                cause = hedge or denial or guard or (borrowed if len(math.links) < 2 else "")
                math.denied = bool(hedge or denial) or guard in ("either", "only", *_CHANCES)
                math.doubt = math.doubt or (f"the sentence says “{cause}”" if cause else "")
    for at, atom in enumerate(atoms):
        if isinstance(atom, Math) and not atom.doubt and len(atom.links) == 1 and _is_a_noun(atoms, at, atom):
            atom.doubt = "the sentence speaks of it, and does not assert it"
        elif isinstance(atom, Math) and not atom.doubt and atom.links:
            atom.doubt = _qualified(atoms, at, atom, spoken)
    for found in _DENIAL.finditer(sentence.outline):
        sentence.maths[sentence.outline.count("@", 0, found.end()) - 1].doubt = DENIED


def unstated_trait(words: str, stated: Container[str]) -> str:
    """What words without a formula say of things, if it may be a new assumption."""
    if found := _BLANKET.search(words):
        return found[0]
    said = words.split() if re.search(r"\b(is|are|be|been)\b", words) else []
    return next((word for word in said if word in TRAITS and ADJECTIVES.get((word,), word) not in stated), "")


def _is_a_noun(atoms: list[Atom], at: int, math: Math) -> bool:
    """ "The solution is $x = 2$", "$x = 1$ is a root"."""
    if math.node.kind != "chain":
        return False
    before, after = (" ".join(map(text_of, part)) for part in (atoms[:at], atoms[at + 1 : at + 3]))
    if _LOCUS.search(before):
        return True
    if _HAVING.search(before) or (_NAMING.search(before) and math.node.args[0].kind == "symbol"):
        return True
    left, sign, right = math.node.args[:3]
    if sign.text == r"\ne" and not (is_subject(left) or is_subject(right)) and set(names(left)) & set(names(right)):
        return True  # it says that they are not always equal
    word = after.partition(" ")[0]
    return word[:1].isalpha() and word not in SEQUELS and after not in _STILL_A_CLAUSE


def _qualified(atoms: list[Atom], at: int, math: Math, spoken: str) -> str:
    """Why what stands around the formula may restrict it, or give it grounds that were not read."""
    before, after = (" ".join(map(text_of, part)) for part in (atoms[:at], atoms[at + 1 : at + 6]))
    if _HALF_IN_WORDS.search(f"{before} "):
        return "it is equivalent to something in words"
    bracketed = [one for one in atoms[at : at + 3] if isinstance(one, Math) and one.links and one.node.kind == "group"]
    if _PLACE.match(after) or (bracketed and (bracketed[0] is math or after.startswith(", @"))):
        return "the words or brackets after a formula may say where it holds"
    if len(math.links) > 1 or math.node.kind != "chain":
        return ""
    left, sign, right = math.node.args[:3]
    if sign.text == "=" and is_subject(left) and re.match(rf"{re.escape(spelled(left))}\s*[+-]", spelled(right)):
        return "it may give the symbol a new value"
    return "it is drawn from words that were not understood" * bool(_PREMISE_IN_WORDS.fullmatch(f"{spoken} {before} @"))


def _is_a_chance(math: Math) -> bool:
    """After "the probability", `P(A) = 1/2` gives its value, where `X > 0` would be the event."""
    cores = (peel(part.args[0])[0] for part in math.node.walk() if part.kind == "product")
    return any(core.text in (r"\Pr", "P") for core in cores)


def _hedge(atoms: list[Atom]) -> str:
    for at, atom in enumerate(atoms):
        if isinstance(atom, Word) and atom.is_aside:
            inside: list[Atom] = [Word(word, atom.origin) for word in atom.text.strip("()").split()]
            if found := _hedge(inside):
                return found
        elif phrase := phrase_at(atoms, at, HEDGES):
            return " ".join(map(text_of, atoms[at : at + phrase[0]]))
    return ""


def _stretches(atoms: list[Atom]) -> list[list[Atom]]:
    stretches: list[list[Atom]] = [[]]
    for atom in atoms:
        if text_of(atom) in _BREAKS:
            stretches.append([])
        stretches[-1].append(atom)
    return stretches
