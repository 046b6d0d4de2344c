"""Where the pattern after a quantifier ends and its statement begins."""

from .brackets import Bracketed, Items, cut, is_operand_end, is_relation, is_sign, leaves, span_of

QUANTIFIERS = (r"\forall", r"\exists")

CONNECTIVES = (r"\iff", r"\implies", r"\lor", r"\land")


def pattern_end(items: Items, leading: bool) -> int:
    """How many of the items after a quantifier are its pattern. Something must follow a `leading` one."""
    stop = next((n for n, item in enumerate(items) if _ends_pattern(items, n)), len(items))
    if stop < len(items) and is_sign(items[stop], ":"):
        return stop
    chunks, _ = cut(items[:stop], lambda item: is_sign(item, ","))
    end, bare, ranged, dotted = -1, [], False, False
    for number, chunk in enumerate(chunks):
        relation = next((n for n, item in enumerate(chunk) if is_relation(item) or is_sign(item, ":")), None)
        if relation is None:
            in_range = dotted or any(
                is_sign(item, r"\dots") for later in chunks[number : number + 3] for item in later[:1]
            )
            if number and not in_range and not _is_subject(chunk):
                break
            dotted = any(is_sign(item, r"\dots") for item in chunk)
            bare += [item.value for item in chunk]
            if not number and len(chunk) == 2 and isinstance(chunk[1], Bracketed):
                return 1  # ∀x (…)
        else:
            last = leading and number == len(chunks) - 1 and (stop == len(items) or is_sign(items[stop], *CONNECTIVES))
            simple = _is_subject(chunk[:relation]) and chunk[0].value not in bare
            if number and (not simple or (ranged and (last or not is_sign(chunk[relation], r"\in")))):
                break
            ranged, dotted = True, False
            if leading and sum(map(is_relation, chunk)) > 1:
                for place in range(relation + 2, len(chunk)):
                    item = span_of(chunk[place : place + 1]).first
                    if item.spaced == 2 and is_operand_end(chunk[place - 1]) and not is_relation(item):
                        return end + 1 + place
        end += len(chunk) + 1
    return end


def _ends_pattern(items: Items, at: int) -> bool:
    item = items[at]
    if is_sign(item, ":"):
        rest = cut(items[at + 1 :], lambda other: is_relation(other) or is_sign(other, ",", ":"))[0][0]
        return not any(is_sign(other, r"\to") for other in rest)
    return item.kind == "text" or is_sign(item, ".", ";", r"\quad", r"\\", *QUANTIFIERS, *CONNECTIVES)


def _is_subject(items: Items) -> bool:
    if len(items) == 1:
        return items[0].kind == "symbol" or items[0].value == "()"
    scripts = [item.value for item in items[1:] if item.value != "{}"]
    powered = "^" in scripts and any(token.kind == "number" for token in leaves(items[-1:]))
    return bool(items) and items[0].kind == "symbol" and set(scripts) <= {"_", "^", "'"} and not powered
