"""What a bare symbol means, declared or not."""

import re
from dataclasses import replace
from itertools import pairwise

from ....terms import ONE, REAL, ZERO, beta, fresh, lam, op, over
from ..patterns import is_letter, peel, tuple_items
from ..shapes import NUMBER, TRUTH, Shape, Value, map_shape, matrix, set_shape
from ..syntax import Node, spelled, typed
from .coercion import (
    as_vector,
    bare_letter,
    is_capital,
    length_of,
    suspect_matrix,
)
from .context import Context
from .indices import check_not_summed
from .sets import event
from .spaces import abstract_element

IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathrm{Id}")
_EVENTS = frozenset("ABCDFGHRSW")
_PARAMETERS = ("p", r"\theta", r"\mu", r"\sigma", r"\lambda", r"\alpha", r"\beta")
_DIFFERENTIATED = (*"fguvFGL", r"\ell", r"\phi", r"\varphi", r"\psi", r"\sigma", r"\Phi")


def symbol(cx: Context, node: Node) -> Value:
    name = node.text
    if name in (r"\epsilon", r"\rho") and len({_is_variant(part) for part in cx.parts if part == node}) > 1:
        cx.presume(f"the two forms of ${name}$ read as one symbol")
    if name in cx.hints.indices and not cx.known(name):
        shape, domain = cx.hints.indices[name]
        if name in cx.hints.reused:
            cx.note(f"${name}$ outside its sum read as any index")
        return Value(cx.implicit.setdefault(name, (fresh(shape.type, name), domain))[0], shape)
    if _may_be_imaginary(cx, node):
        cx.presume(f"${name}$ read as a real number, not as the imaginary unit")
    entry = cx.find(name)
    if entry and name == r"\pi" and entry.value.shape != NUMBER and _follows_two(cx, node):
        cx.presume(r"$2\pi$ read with the constant")
    elif entry:
        return entry.value
    if value := _built_in(cx, name) or _derived(cx, node) or _in_other_font(cx, node):
        return value
    check_not_summed(cx, node)
    if name == "d" and _may_be_differential(cx, node):
        cx.presume("$d$ read as a number, not as a differential")
    shape = likely_shape(cx, name)
    plain = shape == NUMBER and not name.startswith(r"\mathrm") and name not in cx.hints.particular
    return cx.guess(name, shape, plain=plain).value


def _follows_two(cx: Context, letter: Node) -> bool:
    """`2\\pi` has the constant, though the text also calls a prior or a policy so."""
    pairs = (pair for part in cx.parts if part.kind == "product" for pair in pairwise([*part.args, part]))
    followers = {id(first): second for first, second in pairs}
    has_own = any(letter in part.args for part in cx.parts if part.kind in ("sum", "chain"))
    twos = (part for part in cx.parts if part.is_("number", "2"))
    return (
        any(followers.get(id(two)) is letter for two in twos) and followers[id(letter)].kind != "group" and not has_own
    )


def _in_other_font(cx: Context, letter: Node) -> Value | None:
    """An undeclared `A` after a matrix `\\mathbf{A}` is that matrix with its font forgotten, or the other way round."""
    bold = re.fullmatch(r"\\mathbf\{([^{}]*)\}", letter.text)
    name = bold[1] if bold else rf"\mathbf{{{letter.text}}}"
    twin = cx.known(name)
    if twin is None or name in cx.root.texts or not (twin.value.shape.kind == "matrix" or (bold and not twin.variable)):
        return None
    if cx.falls_back(f"font of {name}", f"${letter.text}$ read as a symbol of its own"):
        return None
    cx.presume(f"${letter.text}$ read as ${name}$")
    return (cx.find(name) or twin).value


def _may_be_imaginary(cx: Context, letter: Node) -> bool:
    """An `i` that nothing declares, which is calculated with and indexes nothing."""
    if letter.text not in ("i", "j", r"\mathrm{i}", r"\mathrm{j}") or cx.known(letter.text):
        return False
    scripts = [part.args[1] for part in cx.parts if is_letter(part) and part.args]
    is_index = any(letter in below.walk() for below in scripts)
    return not is_index and any(letter in part.args for part in cx.parts if part.kind not in ("chain", "list"))


def _may_be_differential(cx: Context, letter: Node) -> bool:
    """Whether it only ever stands before a letter or a bracket, as in `d(x^2) = 2x dx`."""
    pairs = (pair for part in cx.parts if part.kind == "product" for pair in pairwise(part.args))
    leads = sum(first == letter and peel(second)[0].kind in ("symbol", "group") for first, second in pairs)
    return leads == cx.parts.count(letter)


def _is_variant(letter: Node) -> bool:
    return any(form in typed(letter) for form in (r"\var", "ε"))


def _built_in(cx: Context, name: str) -> Value | None:
    if name == r"\pi" or (name == "e" and not _is_a_vector(cx, name)):
        return Value(op("exp", ONE) if name == "e" else op("pi"))
    if name in IDENTITIES and name not in cx.hints.shapes and not _takes_several(cx, name):
        side = cx.open_size()
        return Value(op("identity"), matrix(side, side))
    if name in (r"\mathbf{0}", r"\vec{0}"):
        return Value(ZERO)
    if name in (r"\mathbf{1}", r"\vec{1}"):
        return Value(op("constant_matrix", 1), matrix(cx.open_size()))
    if name == r"\Omega" and cx.measuring:
        return Value(op("true"), TRUTH)
    return None


def _is_a_vector(cx: Context, name: str) -> bool:
    """The noise in `e e^T`. Alone, `e^T` may be a power."""
    raised = (part.args for part in cx.parts if part.kind == "sup" and part.args[0].text == name)
    return any(above.is_("name", r"\top") for _, above in raised) or any(
        part.kind == "product" and spelled(part).endswith(("e e^T", "e^T e")) for part in cx.parts
    )


def _takes_several(cx: Context, name: str) -> bool:
    """`I(X; Y)` is a function, and so is the information `I(\\theta)`."""
    pairs = (pair for part in cx.parts if part.kind == "product" for pair in pairwise(part.args))
    return any(head.text == name and (tuple_items(after) or _is_a_parameter(after)) for head, after in pairs)


def _is_a_parameter(bracket: Node) -> bool:
    inner = bracket.args[0] if bracket.is_("group", "()") and bracket.args else bracket
    return inner is not bracket and bare_letter(peel(inner)[0].text) in _PARAMETERS


def _derived(cx: Context, node: Node) -> Value | None:
    """Symbols made from a declared one: `f'`, `X'`, the complement of an event, a family as a whole."""
    name = node.text
    family = cx.find(name + "_") or cx.find(name + "^")
    if family and family.origin == "declared" and family.value.shape.kind == "map":
        if family.value.shape.parts[1].kind == "map" and family.variable is None:
            return None
        whole = as_vector(family.value) or (family.value if family.value.shape.parts[1].kind == "pair" else None)
        apart = f"${name}$ read as a symbol of its own, not as all the ${name}_i$"
        if whole and not _lacks_its_index(cx, node) and cx.falls_back(f"whole of {name}", apart):
            cx.presume(apart)
            return None
        return whole
    if name.endswith("'"):
        base = cx.known(name[:-1]) and cx.find(name[:-1])  # which takes on the guesses of its definition
        value = base.value if base else _derived(cx, Node("symbol", name[:-1], (), node.span))
        value = value or _guessed_matrix(cx, node) or _guessed_function(cx, node)
        if value and value.shape == map_shape(NUMBER, NUMBER):
            point = fresh(REAL)
            return Value(lam(point, op("derivative", value.term, point)), value.shape)
        if value and value.shape == TRUTH:
            cx.note(f"${name}$ read as the complement")
            return Value(op("not", value.term), TRUTH)
        leads = any(part.kind == "product" and node in part.args[:-1] for part in cx.parts)
        if value and value.shape.kind == "matrix" and (leads or not value.shape.is_vector):
            cx.note(f"${name}$ read as the transpose")
            return Value(op("transpose", value.term), matrix(*value.shape.size[::-1]))
    under_bar = re.fullmatch(r"\\bar\{(.*)\}", name)
    return barred(cx, name, under_bar[1]) if under_bar else None


def _lacks_its_index(cx: Context, letter: Node) -> bool:
    """In a sum that never writes `y_i`, a bare `y` is that with its index dropped."""
    is_indexed = any(part.kind in ("sub", "sup") and part.args[0] == letter for part in cx.parts)
    return not is_indexed and any(part.is_("name", r"\sum", r"\prod") for part in cx.parts)


def _guessed_matrix(cx: Context, primed: Node) -> Value | None:
    """An undeclared `X` is a matrix where `X'X` stands."""
    letter = replace(primed, text=primed.text[:-1])
    if not is_capital(letter.text):
        return None
    if any((primed, letter) in pairwise(part.args) for part in cx.parts if part.kind == "product"):
        cx.value(letter)
        suspect_matrix(cx, letter, vector=False)
    entry = cx.find(letter.text)
    return entry.value if entry and entry.value.shape.kind == "matrix" else None


def _guessed_function(cx: Context, primed: Node) -> Value | None:
    """In `f'(x)`, an undeclared `f` is a function of a number. `h'` is more often a second hypothesis."""
    letter = replace(primed, text=primed.text[:-1])
    pairs = (pair for part in cx.parts if part.kind == "product" for pair in pairwise(part.args))
    brackets = [peel(after)[0] for head, after in pairs if head.text.rstrip("'") == letter.text and head != letter]
    if letter.text not in _DIFFERENTIATED or not brackets or cx.find(primed.text):
        return None
    if not all(group.is_("group", "()") and group.args and group.args[0].kind != "list" for group in brackets):
        return None
    function = map_shape(NUMBER, NUMBER)
    entry = cx.find(letter.text) or cx.guess(letter.text, function)
    if entry.value.shape == NUMBER:
        cx.revise(entry.value, function)
    if entry.value.shape != function:
        return None
    cx.note(f"${primed.text}$ read as a derivative")
    return entry.value


def barred(cx: Context, name: str, letter: str) -> Value | None:
    base, family = cx.known(letter), cx.known(letter + "_")
    if (found := cx.find(letter)) and found.value.shape == TRUTH:
        return Value(op("not", found.value.term), TRUTH)
    if letter in _EVENTS and not (found and found.settled and base) and _is_an_event(cx, name):
        node = Node("symbol", letter, (), cx.root.span)
        return Value(op("not", event(cx, cx.value(node), node).term), TRUTH)
    if base and base.value.shape.kind == "set" and base.value.shape.domain:
        cx.note(f"${name}$ read as the complement")
        return Value(op("diff", base.value.shape.domain, base.value.term), base.value.shape)
    if family is None or family.value.shape != map_shape(NUMBER, NUMBER):
        return None
    if not (length := length_of(family.value)):
        return None
    cx.note(f"${name}$ read as the average of the ${letter}_i$")
    return Value(op("div", 1, length) * over("sum", op("range", 1, length), lambda i: beta(family.value.term, i)))


def _is_an_event(cx: Context, name: str) -> bool:
    """Whether the formula has probabilities, and never calculates with the symbol."""
    parents = (part for part in cx.parts if any(arg.is_("symbol", name) for arg in part.args))
    has_chances = cx.measuring and cx.root.texts.isdisjoint(("E", r"\mathbb{E}", r"\mathrm{Var}", r"\mathrm{Cov}"))
    return bool(has_chances) and all(part.kind in ("group", "infix", "list") for part in parents)


def likely_shape(cx: Context, name: str) -> Shape:
    """That of the letter without its accent or star, or what its font suggests."""
    letter = bare_letter(name)
    font = re.search(r"\\math(bf|cal|scr)\{[^{}]*\}", name)
    relative = cx.known(font[0] if font else letter)
    if relative and relative.name != name and relative.value.shape.kind in ("matrix", "element", "map", "set"):
        return relative.value.shape
    if font and font[1] != "bf":
        return NUMBER if letter in "LRE" else set_shape(abstract_element(font[0]))
    return cx.open_matrix(name, not is_capital(name)) if font or name.startswith(r"\vec") else NUMBER
