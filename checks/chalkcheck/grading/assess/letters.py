"""Letters that a student uses for the sheet's quantities without saying so, where their use is plain."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...reader.document import Formula, Piece, Text
from ..excerpts import RELATION, saying
from ..intake.wording import placed_tokens, tokens
from ..sheet.problems import Problem

_GREEK = (
    r"\\(?:alpha|beta|gamma|delta|(?:var)?epsilon|eta|theta|kappa|lambda|mu|nu|xi|rho|sigma|tau|(?:var)?phi|psi|omega)"
)
_SYMBOL = re.compile(
    r"\\(?:text[a-z]*|mathrm|mathbb|operatorname|label|tag|begin|end)\*?\s*\{[^{}]*\}|[Vv]ar|[Cc]ov|Pr|[EP](?=\s*[(\[])"
    rf"|(?:\\(?:wide)?(?P<accent>hat|bar|tilde)\s*\{{?\s*)?(?P<letter>{_GREEK}(?![a-z])|[A-Za-z])(?=(?P<index>[\s}}]*_)?)"
    r"|\\[A-Za-z]+"
)
_INTRODUCING = re.compile(
    r"\b(?:let|define|denote|set|put|write|call|take|fix|pick|choose|where|with|for|all|every|any|each|some|by)\W*$",
    re.I,
)
_BOLD = re.compile(r"(\\(?:mathbf|boldsymbol|bm|pmb|vec))\s*(\{(?:[^{}]|\{[^{}]*\})*\}|[A-Za-z])")
_SHORTEST_SIDE = 5  # in tokens, for its shape to tell which letter is which


class _Symbol(NamedTuple):
    accent: str
    letter: str
    is_indexed: bool

    @property
    def latex(self) -> str:
        return f"\\{self.accent}{{{self.letter}}}" if self.accent else f"{self.letter} "


def in_the_sheets_letters(pieces: Sequence[Piece], problem: Problem) -> list[Piece] | None:
    """The answer as it would be with the sheet's letters, or None if it has no others for them."""
    written, pieces = pieces, _in_the_sheets_weight(pieces, problem)
    theirs, used = _symbols(problem.text.pieces), _symbols(pieces)
    strange = [one for one in used if one not in theirs and one not in _introduced(pieces)]
    unused = [one for one in theirs if one not in used]
    names = {**_by_shape(pieces, problem, strange, unused), **_by_letter(strange, unused)}
    renamed = [_renamed(piece, names) if isinstance(piece, Formula) else piece for piece in pieces]
    for symbol in strange:
        if symbol not in names and not symbol.accent and not symbol.is_indexed:
            renamed = [*_definition_by_use(symbol.letter, renamed), *renamed]
    return None if renamed == list(written) else renamed


def has_only_the_sheets(formula: str, problem: Problem) -> bool:
    theirs = {symbol.letter for symbol in _symbols(problem.text.pieces)}
    return all(symbol.letter in theirs or symbol.letter == "T" for symbol, _ in _found(formula))


def _in_the_sheets_weight(pieces: Sequence[Piece], problem: Problem) -> list[Piece]:
    """Without bold, on the letters that the problem has in plain type alone and the student uses in one sense."""
    formulas = [piece.text.value for piece in problem.text.pieces if isinstance(piece, Formula)]
    bold = {one.letter for formula in formulas for found in _BOLD.finditer(formula) for one, _ in _found(found[0])}
    plain = {symbol.letter for symbol in _symbols(problem.text.pieces)} - bold

    def lightened(formula: Formula) -> Formula:
        for found in reversed(list(_BOLD.finditer(formula.text.value))):
            letters = {one.letter for one, _ in _found(found[2])} - {"T"}
            if letters and letters <= plain - {"E", "P", "R"}:
                formula = _edited(formula, found.span(1), " ")
        return formula

    return [lightened(piece) if isinstance(piece, Formula) else piece for piece in pieces]


def _found(formula: str) -> Iterator[tuple[_Symbol, re.Match[str]]]:
    for match in _SYMBOL.finditer(formula):
        if match["letter"]:
            yield _Symbol(match["accent"] or "", match["letter"].replace("\\var", "\\"), bool(match["index"])), match


def _symbols(pieces: Sequence[Piece]) -> list[_Symbol]:
    formulas = (piece.text.value for piece in pieces if isinstance(piece, Formula))
    return list(dict.fromkeys(symbol for formula in formulas for symbol, _ in _found(formula)))


def _introduced(pieces: Sequence[Piece]) -> set[_Symbol]:
    """Those that the student names, or runs a sum over."""
    found = set()
    for before, piece in zip([None, *pieces], pieces, strict=False):
        text = piece.text.value if isinstance(piece, Formula) else ""
        if before and _INTRODUCING.search(before.text.value):
            found |= {symbol for symbol, _ in _found(re.split(rf"{RELATION.pattern}|\\in\b", text)[0])}
        for limit in re.findall(r"\\(?:sum|prod|int|max|min|lim)(?:\\limits)?_(\{[^=}]*|\w)", text):
            found |= {symbol for symbol, _ in _found(limit.partition("\\in")[0])}
    return found


def _by_letter(strange: Sequence[_Symbol], unused: Sequence[_Symbol]) -> dict[_Symbol, _Symbol]:
    """The same letter without its hat, or in the other case."""
    names: dict[_Symbol, _Symbol] = {}
    for own in strange:
        alike = [one for one in unused if one.letter.lower() == own.letter.lower() and one.is_indexed == own.is_indexed]
        if len(alike) == 1 and not own.accent and alike[0] not in names.values():
            names[own] = alike[0]
    return names


def _by_shape(
    pieces: Sequence[Piece], problem: Problem, strange: Sequence[_Symbol], unused: Sequence[_Symbol]
) -> dict[_Symbol, _Symbol]:
    """The letters that stand where the sheet's do, in a copy of a side of the goal."""
    ours, theirs = ({one.letter: one for one in some if not one.accent} for some in (strange, unused))
    sides = [tokens(side) for goal in problem.goals for side in RELATION.split(goal.latex)] if ours and theirs else []
    formulas = [tokens(piece.text.value) for piece in pieces if isinstance(piece, Formula)]
    for side in sorted((side for side in sides if len(side) >= _SHORTEST_SIDE), key=len, reverse=True):
        for window in (
            formula[at : at + len(side)] for formula in formulas for at in range(len(formula) - len(side) + 1)
        ):
            pairs = {(own, other) for own, other in zip(window, side, strict=True) if own != other}
            is_one_to_one = len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values()))
            if pairs and is_one_to_one and all(own in ours and other in theirs for own, other in pairs):
                return {ours[own]: theirs[other] for own, other in pairs}
    return {}


def _definition_by_use(letter: str, pieces: Sequence[Piece]) -> list[Piece]:
    """ "Let Z = X − μ", where Z first stands in Z = X − μ among words, or in E[Z] = E[X − μ]."""
    for piece in pieces:
        if not (isinstance(piece, Formula) and any(one.letter == letter for one, _ in _found(piece.text.value))):
            continue
        left, right, *_ = [*piece.text.value.split("\\\\")[0].split("="), ""]
        own, placed = tokens(left), placed_tokens(right)
        other = tuple(token for token, _ in placed)
        if (
            own == (letter,)
            and other
            and letter not in other
            and piece.text.value.count("=") == 1
            and not piece.display
        ):
            return [saying("Let ", piece), Formula(saying(piece.text.value, piece).text, False), saying(". ", piece)]
        at = own.index(letter) if own.count(letter) == 1 else 0
        after = len(own) - at - 1
        if at and after and len(other) > len(own) and own[:at] == other[:at] and own[-after:] == other[-after:]:
            meaning = re.sub(r"\\(?:right|[bB]igg?r?)\s*$", "", right[placed[at - 1][1][1] : placed[-after][1][0]])
            definition = Formula(saying(f"{letter} = {meaning}", piece).text, False)
            return [saying("Let ", piece), definition, saying(". ", piece)] if letter not in other else []
        break
    return []


def _renamed(formula: Formula, names: Mapping[_Symbol, _Symbol]) -> Formula:
    for symbol, match in reversed(list(_found(formula.text.value))):
        if symbol in names:
            formula = _edited(formula, match.span(), f" {names[symbol].latex}")
    return formula


def _edited(formula: Formula, span: tuple[int, int], new: str) -> Formula:
    text, (start, end) = formula.text, span
    starts, ends = list(text.starts), list(text.ends)
    starts[start:end], ends[start:end] = [starts[start]] * len(new), [ends[end - 1]] * len(new)
    return replace(formula, text=Text(text.value[:start] + new + text.value[end:], text.source, starts, ends))
