"""LaTeX to tokens. Respells everything, drops what only affects the look, and puts each argument between braces."""

import re
from dataclasses import replace
from itertools import pairwise

from ....limits import MAX_NESTING
from ....stack import allow_nesting
from ...document import Text
from ..syntax import Token
from . import spellings as known
from .disambiguation import disambiguated
from .scanner import LETTERS, SPACING, Scanner
from .spellings import upright

_SIDED = {
    "l": {"|": r"\lvert", r"\|": r"\lVert", "<": r"\langle"},
    "r": {"|": r"\rvert", r"\|": r"\rVert", ">": r"\rangle"},
}
_DEFINING = re.compile(r"\W*(?:\\\w+\W*)?(def|defn|\\Delta|\\triangle)\W*")
_IN_LAW = re.compile(r"[\s{]*(?:\\\w+[\s{]*)?([dDpPL]|dist\w*|law)[\s.}]*")
_MARKED_EQUALS = ((_DEFINING, ":="), (_IN_LAW, r"\overset{d}{=}"))
_CAPITAL = re.compile(r"[\s{]*[A-Z]")
_ONE_LETTER = re.compile(r"\{\s*([A-Za-z]|\\[A-Za-z]+)\s*\}(?!\{)")
_TWO_ARGUMENTS = re.compile(r"\s*\{(?:[^{}]|\{[^{}]*\})*\}\{")
_FONT_AND_LETTER = re.compile(r"\\(bold|bf|cal)([A-Za-z])")  # from a style file that was not handed in
_WORDED = re.compile(r"\\(text|mbox)|(?<![\\A-Za-z])[A-Za-z]{4}")
_LIKE_TEXT = re.compile(r"\\(?:text[a-z]*|[a-z]*text)\s*\{")
_RESULT = re.compile(
    r"\s*\{\s*-?\s*(?:\\[dt]?frac(?:\s*\{[0-9., ]+\}|\s*[0-9]){2}|[0-9]+/[0-9]+|[0-9]+[a-z]\^[2-9][-+0-9a-z^ ]+)\s*\}"
)
_ASKING = re.compile(r"\W*[?!]\W*|.*\b(set|want)\b\W*")


def tokenize(text: Text) -> list[Token]:
    allow_nesting()
    lexer = _Lexer(text)
    try:
        lexer.until(len(text.value))
    except RecursionError:
        cause = f"it is nested more than {MAX_NESTING} deep"
        return [Token("error", cause, text, 0, len(text.value))]
    return disambiguated(lexer.tokens)


class _Lexer(Scanner):
    """What each command makes of its arguments."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.environments: list[bool] = []  # whether each open one is only layout

    def command(self, name: str, start: int) -> None:
        if name in known.INVISIBLE:
            pass
        elif name in known.INVISIBLE_WITH_ARGUMENT or name in (r"\hspace", r"\textcolor"):
            self.skip(r"\*")
            self.raw_argument()
            if name == r"\hspace":
                self.gap = 2
        elif name in known.MARKING and _marks_a_sum(self.source[self.at : self.closing.get(self.at, self.at)]):
            self.emit("sign", r"\underbrace", start)
            self.wrapped()
        elif name in known.TRANSPARENT or (known.FONTS.get(name) == r"\mathbf" and self.holds_a_result()):
            self.argument()
        elif name in known.SIZES:
            self.sized(name, start)
        elif name == r"\cal":  # it lasts to the end of its braces, but is meant for one capital
            if _CAPITAL.match(self.source, self.at):
                self.command(r"\mathcal", start)
        elif name in known.SWITCHES:
            self.font = known.FONTS[name]
        elif name in known.FONTS:
            font, self.font, count = self.font, known.FONTS[name], len(self.tokens)
            self.argument()
            self.font = font
            self.widen(count, start)
        elif name in known.ACCENTS:
            self.accent(known.ACCENTS[name], start)
        elif name in known.UPRIGHT or name in known.TEXT or _LIKE_TEXT.match(self.source, start):
            self.words(name, start)
        elif name in known.FRACTIONS:
            self.emit("sign", known.FRACTIONS[name], start)
            self.wrapped()
            self.wrapped()
        elif name == r"\sqrt":
            self.root(start)
        elif name in known.WRAPPERS:
            self.skip(r"\*")
            self.wrapped(*known.WRAPPERS[name])
        elif name in (r"\dv", r"\pdv") and _TWO_ARGUMENTS.match(self.source, self.at):
            self.derivative(("symbol", "d") if name == r"\dv" else ("name", r"\partial"), start)
        elif lettered := _FONT_AND_LETTER.fullmatch(name):
            self.emit("symbol", rf"\math{'cal' if lettered[1] == 'cal' else 'bf'}{{{lettered[2]}}}", start)
        elif name in (r"\iint", r"\iiint"):
            for _ in range(name.count("i")):
                self.emit("name", r"\int", start)
            if self.source.startswith("_", self.at):
                self.tokens[-1] = replace(self.tokens[-1], guess="the region read as that of the innermost integral")
        elif name[1:] in known.WORDS:
            self.emit("name", known.WORDS[name[1:]], start)
        else:
            self.structure(name, start)

    def holds_a_result(self) -> bool:
        """A fraction of numbers or a polynomial is bold for emphasis, and has no vectors."""
        return bool(_RESULT.match(self.source, self.at))

    def structure(self, name: str, start: int) -> None:
        if name in (r"\underbrace", r"\overbrace"):
            count = len(self.tokens)
            self.emit("sign", r"\underbrace", start)
            self.wrapped()
            if self.skip(r"\s*[_^]"):
                if _WORDED.search(label := self.raw_text()):
                    self.tokens[count] = replace(self.tokens[count], reasons=(plain_words(label),))
                self.tokens[-1] = replace(self.tokens[-1], end=self.at)
        elif name in (r"\overset", r"\stackrel", r"\underset"):
            self.stacked("_" if name == r"\underset" else "^")
        elif name in (r"\label", r"\tag", r"\ref", r"\eqref"):
            self.skip(r"\*")
            label = self.raw_text()
            self.emit(*((name[1:], label) if name in (r"\label", r"\tag") else ("text", f"({label})")), start)
        elif name == r"\not":
            count = len(self.tokens)
            self.argument()
            negated = known.NEGATIONS.get(self.tokens[-1].value, name) if len(self.tokens) > count else name
            del self.tokens[count:]
            self.emit("sign", negated, start)
        elif name == r"\substack":
            count = len(self.tokens)
            self.argument()
            self.tokens[count:] = [replace(t, value=",") if t.value == r"\\" else t for t in self.tokens[count:]]
        elif name in (r"\begin", r"\end"):
            self.environment(name, self.raw_text().strip().rstrip("*"), start)
        elif name in known.PARSED or not name[1:].isalpha():
            self.emit("sign", name, start)
        else:
            self.unknown_macro(name, start)

    def unknown_macro(self, name: str, start: int) -> None:
        """A symbol of its own, a letter with some ornament, or a function of what follows in braces."""
        symbol, letter = upright(name[1:]), _ONE_LETTER.match(self.source, self.at)
        if letter and (len(letter[1]) == 1 or letter[1] in known.GREEK):
            self.at, symbol = letter.end(), f"{symbol}{{{letter[1]}}}"
        self.emit("macro", symbol, start)
        self.tokens[-1] = replace(self.tokens[-1], guess=f"`{name}`, which nothing defines, read as a symbol")
        before = "("
        while self.closing.get(self.at, 0) > self.at + 1:
            self.emit("sign", before, self.at)
            self.argument()
            before = ","
        if before == ",":
            self.emit("sign", ")", self.at - 1)

    def derivative(self, sign: tuple[str, str], start: int) -> None:
        """The physics package's `\\dv{f}{x}`."""
        self.emit("sign", r"\frac", start)
        for _ in range(2):
            self.emit("sign", "{", start)
            self.emit(*sign, start)
            self.argument()
            self.emit("sign", "}", self.at - 1)

    def widen(self, count: int, start: int) -> None:
        """Let the tokens made since there were `count` cover the whole command."""
        if len(self.tokens) > count:
            self.tokens[count] = replace(self.tokens[count], start=start)
            self.tokens[-1] = replace(self.tokens[-1], end=self.at)

    def sized(self, size: str, start: int) -> None:
        self.skip(r"\s*")
        side = size[1] if size in (r"\left", r"\right") else "m" if size == r"\middle" else size[-1]
        if self.skip(r"\."):
            self.emit("sign", r"\right." if side == "r" else r"\left.", start)
            return
        count = len(self.tokens)
        self.argument()
        if len(self.tokens) > count:
            value = self.tokens[-1].value
            value = r"\mid" if side == "m" and value == "|" else _SIDED.get(side, {}).get(value, value)
            self.tokens[-1] = replace(self.tokens[-1], value=value, start=start)

    def accent(self, accent: str, start: int) -> None:
        count = len(self.tokens)
        self.argument()
        inside = self.tokens[count:]
        if inside[:1] and inside[0].value == "{" and len(inside) == 3:
            inside = inside[1:2]
        averages_power = (
            accent == r"\bar"
            and [token.kind for token in inside[-2:-1]] == ["number"]
            and any(token.value == "^" for token in inside)
        )
        simple = len(inside) <= 9 and not any(
            token.kind == "symbol" and before.value == "}" for before, token in pairwise(inside)
        )
        if (
            inside
            and inside[0].kind != "sign"
            and not averages_power
            and simple
            and (len(inside) == 1 or inside[1].value in ("_", "^", "'"))
        ):
            is_word = inside[0].kind == "text" and inside[0].value.isalpha()
            kind = "symbol" if is_word or inside[0].kind in ("symbol", "name", "macro") else "error"
            letter = upright(inside[0].value) if is_word else inside[0].value
            value = f"{accent}{{{letter}}}" if kind == "symbol" else "an accent stands on something that is no letter"
            self.tokens[count:] = [replace(inside[0], kind=kind, value=value), *inside[1:]]
            self.widen(count, start)
        else:
            del self.tokens[count:]
            self.emit("sign", r"\overline" if accent == r"\bar" else accent, start)
            self.emit("sign", "{", start)
            self.tokens += inside
            self.emit("sign", "}", self.at - 1)

    def root(self, start: int) -> None:
        if self.skip(r"\s*\[") and (end := self.source.find("]", self.at)) > 0:
            self.emit("sign", r"\root", start)
            self.emit("sign", "{", start)
            self.until(end)
            self.at = max(self.at, end + 1)
            self.emit("sign", "}", end)
        elif self.source[self.at : self.at + 1] == "(":
            return self.emit("name", r"\sqrt", start)
        else:
            self.emit("sign", r"\sqrt", start)
        return self.wrapped()

    def words(self, command: str, start: int) -> None:
        self.skip(r"\*")
        if command in (r"\rm", r"\sf"):
            self.skip(r"\s*")
            begin = self.at
            end = begin + len(self.skip("[A-Za-z]+"))
        else:
            begin, end = self.raw_argument()
        after, inside, count = self.at, self.source[begin:end], len(self.tokens)
        word = SPACING.sub("", inside)
        if word in known.WORDS:
            self.emit("name", known.WORDS[word], start)
        elif word in ("E", "const.") and command != r"\textbf":
            self.emit("symbol", upright(word.rstrip(".")), start)
        elif command in known.UPRIGHT and re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", word) and word not in known.PROSE:
            if " " in inside.strip() and not known.PROSE.isdisjoint(LETTERS.findall(inside)):
                return self.emit("text", SPACING.sub(" ", inside), start)
            name = word if word == "d" or (len(word) == 1 and command == r"\mathit") else upright(word)
            name = r"\top" if word == "T" and self.tokens[-2:-1] and self.tokens[-2].value == "^" else name
            self.emit("name" if name in known.NAMES else "symbol", name, start)
        elif command in known.UPRIGHT and not re.fullmatch(r"[A-Za-z.]+", word):
            self.at = begin
            self.until(end)
        elif word == "d" and command != r"\textbf":
            self.letter(word, start)
        elif len(word) == 1 and word.isalnum() and command == r"\textbf":
            font, self.font = self.font, r"\mathbf"
            self.letter(word, start)
            self.font = font
        else:
            self.prose(begin, end)
        self.at = max(self.at, after)
        if len(self.tokens) == count + 1:
            self.widen(count, start)
        return None

    def prose(self, begin: int, end: int) -> None:
        """The inside of \\text, where dollar signs open math again."""
        for index, part in enumerate(re.split(r"(\$|\\\(|\\\))", self.source[begin:end])):
            self.at = begin
            begin += len(part)
            if index % 4 == 2:
                self.until(begin)
            elif index % 4 == 0 and (words := SPACING.sub(" ", part)).strip():
                start, self.at = self.at, begin
                self.emit("sign" if words.strip() in (",", ".", ";", r"\%") else "text", words.strip(), start)
            else:
                self.gap = 2

    def stacked(self, script: str) -> None:
        """\\overset and \\underset: a reason on a relation, or a limit on an operator."""
        begin, end = self.raw_argument()
        count = len(self.tokens)
        self.argument()
        after, note = self.at, self.source[begin:end]
        if len(self.tokens) == count + 1 and self.tokens[-1].kind == "sign":
            sign = self.tokens[-1]
            meant = (value for pattern, value in _MARKED_EQUALS if sign.value == "=" and pattern.fullmatch(note))
            value = "?=" if _ASKING.fullmatch(note) else next(meant, sign.value)
            self.tokens[-1] = replace(sign, value=value, reasons=(*sign.reasons, plain_words(note)), end=after)
            return
        self.emit("sign", script, begin)
        self.emit("sign", "{", begin)
        self.at = begin
        self.until(end)
        self.at = max(self.at, after)
        self.emit("sign", "}", after - 1)

    def environment(self, edge: str, name: str, start: int) -> None:
        if edge == r"\end":
            layout = self.environments.pop() if self.environments else name in known.LAYOUTS
            return self.emit("sign", r"\\" if layout else edge, start)
        before, is_augmented = self.tokens[-1].value if self.tokens else "", False
        if name in ("array", "alignat", "alignedat"):
            is_augmented = "|" in self.raw_text().strip("|")
        if name in ("array", "matrix", "aligned") and before == r"\{":
            self.tokens.pop()
            name = "cases"
        elif name == "array" and before in ("(", "["):
            name = "augmented matrix" if is_augmented else "matrix"
        self.environments.append(name in known.LAYOUTS)
        if name not in known.LAYOUTS:
            self.emit("begin", name, start)
        return None


def _marks_a_sum(latex: str) -> bool:
    """Whether it is terms and no statement, so that a box round it may be meant as a bracket."""
    pieces = set(re.findall(r"\\[A-Za-z]+|\\.|.", latex))
    return not pieces.isdisjoint("+-") and pieces.isdisjoint((*known.RELATIONS, *known.TEXT, *"&,.", r"\\"))


def plain_words(latex: str) -> str:
    """A reason without its markup."""
    latex = re.sub(r"\\(?:eq|[cC]|auto)?ref\{[^{}]*\}", " 1 ", latex).removesuffix(".")  # any number is a label
    unwrapped = re.sub(r"\\(?:text\w*|mathrm|mbox|emph|rm|quad|qquad|left|right)\b|\\[,;:! ]|[{}&~$]", " ", latex)
    words = " ".join(unwrapped.split())
    return words[1:-1].strip() if words[:1] + words[-1:] in ("()", "[]") and re.search("[A-Za-z]{3}", words) else words
