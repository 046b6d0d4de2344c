"""A letter before a bracket: a function or a factor?"""

from ..lex.spellings import words
from ..patterns import ORDERS, is_letter, peel, quoted, unbracketed
from ..shapes import NUMBER, Value, map_shape
from ..syntax import Node, branch, spelled
from .coercion import SCALARS, bare_letter, is_capital
from .context import Context

_FUNCTION_LETTERS = words(r"f g h F G H J L R \ell \phi \varphi \psi \Phi \Psi \sigma")
_SOMETIMES_FUNCTIONS = words(r"l p q r s u B C D K M Q S U V Z \Gamma \Pi \zeta \pi")
_SELDOM_FUNCTIONS = SCALARS - {"T", "N", "c", "d", r"\sigma", r"\rho", r"\tau"}


def is_call(cx: Context, value: Value, head: Node, group: Node) -> bool:
    """Whether something not known to be a function is applied to the bracket, rather than multiplied by it."""
    inner, core = group.args[0], peel(head)[0]
    if value.shape.kind == "element":
        return True
    if core.kind != "symbol":
        return False
    if inner.kind == "list" and value.shape.kind != "matrix":
        return True
    letter = bare_letter(core.text)
    is_power = head.kind == "sup" and not head.args[1].is_("group", "()")
    if value.shape.kind == "matrix" and cx.open_entry(value.term) and not is_power and is_letter(inner):
        if letter in _FUNCTION_LETTERS and not _stands_alone(cx, head):
            cx.revise(value, map_shape(cx.value(inner).shape, value.shape))
        return False
    if is_power or cx.open_entry(value.term) is None or value.shape.kind not in ("number", "set"):
        return value.shape == NUMBER and head.kind != "sup" and _is_call_of_a_number(cx, head, inner)
    if group.text == "[]":
        return True
    is_plain = inner.kind in ("symbol", "sub", "number") and not peel(inner)[0].text.startswith(r"\mathrm{{")
    if _stands_alone(cx, head) or (letter in _SELDOM_FUNCTIONS and head.kind == "symbol" and not is_letter(inner)):
        return False
    if is_plain or core.text.startswith(r"\mathrm"):
        return True
    ways = [f"{quoted(head)} read as a function", f"{quoted(head)} read as a number that multiplies the bracket"]
    likely = letter in _FUNCTION_LETTERS or (letter in _SOMETIMES_FUNCTIONS and _has_needless_bracket(cx, head))
    return cx.choose(f"call of {core.text}", *(ways if likely else ways[::-1])) != likely


def _is_call_of_a_number(cx: Context, head: Node, inner: Node) -> bool:
    """The `p(i)` of a text that has used `p` for a number. Nobody puts one letter in a bracket to multiply by it."""
    if inner.kind not in ("symbol", "sub"):
        return False
    name = peel(head)[0].text
    ways = [f"{quoted(head)} read as {what}" for what in ("a factor", "a function, though declared a number")]
    is_prior = name == r"\pi" and peel(inner)[0].text not in "rRd" and not cx.known(name)
    if is_prior or (bare_letter(name) in (*"fghpq", r"\ell") and not _stands_alone(cx, head)):
        return not cx.choose(f"call of {name}", *ways[::-1])
    return cx.choose(f"call of {name}", *ways, remote=True) == 1


def _has_needless_bracket(cx: Context, head: Node) -> bool:
    """Whether it stands before a bracket that a factor would not need, as in `s(2z)` and `\\Gamma(n/2)`."""
    products = (part.args for part in cx.parts if part.kind == "product")
    brackets = (args[at + 1] for args in products for at in range(len(args) - 1) if args[at] == head)
    return any(one.is_("group", "()") and one.args and one.args[0].kind != "sum" for one in brackets)


def features(cx: Context, factors: list[Node], at: int) -> Value | None:
    """The matrix `\\phi(X)`, which has the features of a data matrix's rows."""
    head, group = factors[at], peel(factors[at + 1])[0] if at + 1 < len(factors) else factors[at]
    if not head.is_("symbol", r"\phi", r"\varphi", r"\Phi") or not group.is_("group", "()") or cx.measuring:
        return None
    data = unbracketed(group)
    if data.kind != "symbol" or not is_capital(data.text):
        return None
    function, entry = cx.known(head.text), cx.find(data.text)
    shape = entry.value.shape if entry else None
    is_table = shape.kind == "matrix" and not shape.is_vector if shape else data.text.startswith(r"\mathbf")
    takes = function.value.shape.parts[:1] if function else ()
    is_transposed = any(part.args[:1] == (group,) and part.args[-1].text in ("T", r"\top") for part in cx.parts)
    if not (is_table and is_transposed) or any(one.kind == "matrix" and not one.is_vector for one in takes):
        return None
    name = rf"\mathrm{{{{{spelled(branch('product', '', head, group))}}}}}"
    cx.presume(f"{quoted(branch('product', '', head, group))} read as a matrix of its own")
    return (cx.find(name) or cx.guess(name, cx.open_matrix(name, vector=False))).value


def notice_features(cx: Context, factors: list[Node], at: int) -> None:
    """In `\\phi^T(x)`, an undeclared `\\phi` is a function with vectors for values."""
    (base, above), bracket = factors[at].args, factors[min(at + 1, len(factors) - 1)]
    is_usual = is_letter(base) and bare_letter(peel(base)[0].text) in (r"\phi", r"\varphi", r"\psi", r"\Phi")
    is_called = bracket.is_("group", "()") and is_letter(unbracketed(bracket))
    if is_usual and is_called and above.text in ("T", r"\top") and not _stands_alone(cx, base):
        value = cx.value(base)
        if value.shape.kind in ("number", "matrix") and cx.open_entry(value.term):
            cx.revise(value, map_shape(cx.value(bracket).shape, cx.open_matrix(spelled(base), vector=True)))


def _stands_alone(cx: Context, head: Node) -> bool:
    """Whether the formula also calculates with the symbol, without a bracket after it."""
    for part in cx.parts:
        if part.kind == "product":
            following = [*part.args[1:], part]
            if any(a == head and not peel(b)[0].is_("group", "()") for a, b in zip(part.args, following, strict=True)):
                return True
        elif part.kind in ("sum", "term") or part.is_("apply", r"\frac", r"\sqrt"):
            if head in part.args and not any(sign.is_("sign", r"\circ") for sign in part.args):
                return True
        elif (
            part.kind == "sup"
            and (part.args[1] == head or (part.args[0] == head and part.args[1].kind == "number"))
            or part.kind == "chain"
            and head in part.args
            and part.args[1].text in ORDERS
        ):
            return True
    return False
