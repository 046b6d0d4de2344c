"""A cursor over a formula that makes tokens of all but commands: numbers, letters, signs, scripts and Unicode."""

import re
import unicodedata
from abc import ABC, abstractmethod

from ....limits import MAX_DIGITS, MAX_NESTING
from ...document import Text
from ..syntax import Token
from . import spellings as known
from .spellings import upright

_PIECE = r"(?s)\\[A-Za-z]+|\\.|<=>|:=|=:|==|<=|>=|=>|->|\.{2,}|\. \. \.|."
_NUMBER = re.compile(
    r"(?:1|[0-9]\.[0-9]{1,9})e-?[0-9]{1,3}|"
    r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,}(?![0-9])|[0-9]+(?:\.[0-9]+){2,}|"
    r"[1-9][0-9]?(?:,[0-9]{2})*,00(?:,[0-9]{2})*,[0-9]{3}(?![0-9])|"
    r"[1-9][0-9]{0,2}(?:(?:\\[,;: ]|[~ \u00a0\u2009\u202f])[0-9]{3}(?![0-9]))+(?:(?:\.|\{,\})[0-9]+)?|"
    r"[0-9]+(?:(?<!\b0)(?:\{,\}|,(?=0))[0-9]{3}(?![0-9]))*(?:(?:\.|\{,\})[0-9]+)?|(?<![\w)}!\]])\.[0-9]+"
)
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,}")
_ONE_COMMA = re.compile(r"([1-9][0-9]{0,2})(?:\{,\}|,)([0-9]{3})")
_RECURRING = re.compile(r"([0-9]{1,20})\.([0-9]{0,20})\\(?:overline|bar|dot)\s*(?:\{([0-9]{1,20})\}|([0-9]))")
_MORE_DIGITS = r"\s*(?:\.{3}|…|\\[lc]?dots\b)(?!\s*[,0-9])"
_BRACED_COMMA = re.compile(r"(?<=^0)\{,\}|\{,\}(?![0-9]{3}(?![0-9]))")  # a decimal comma, not one between thousands
# `x^-1`, `2^10` and `e^(a+b)` do not print as meant, but can mean nothing else.
_UNBRACED_SCRIPT = re.compile(
    r"-?[0-9]+\.[0-9]+|-[0-9]+|[1-9]0[0-9]*|1/[0-9]+|-(?:[A-Za-z]|\\[a-z]+(?![a-z{]))|"
    r"-?\((?:[^()]|\([^()]{0,200}\)){1,200}\)"
)
_BRACKETED_INDEX = re.compile(r"\(\s*(?:[01]|[ijklt]\s*(?:[+-]\s*1)?)\s*\)")
_RUNS_ON = re.compile(r"[A-Za-z^]|\\(?:pi|lambda|theta)")
_SEVERAL_ARGUMENTS = re.compile(
    r"(?:\\left)?\((?![-0-9])[^(),|]{1,60}(?:,|\|\||\\\||\\Vert|\\parallel)[^()]{1,80}\)(?!\s*[\^'])"
)
_SYLLABLE = re.compile(r"(?:[B-DF-Z][aeio]|[b-df-z][eo])[b-df-hj-np-t](?:\\left)?\(")
_UNSPACED_WORDS = re.compile("[\u0e01-\u0e4e\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]+")  # Thai and East Asian
_WIDE_SIGNS = dict(zip("（）［］，；：。＋－", "()[],;:.+-", strict=True))
LETTERS = re.compile(r"[A-Za-z]+")
SPACING = re.compile(r"\\[,;:! ]|~|\s")
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵀ", "0123456789-+nT", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₜ", "0123456789ijknt", strict=True))


class Scanner(ABC):
    def __init__(self, text: Text) -> None:
        self.text, self.source, self.at = text, text.value, 0
        self.tokens: list[Token] = []
        self.font, self.gap, self.depth = "", 0, 0
        self.closing: dict[int, int] = {}
        opened = []
        for brace in re.finditer(r"\\.|[{}]", self.source, re.DOTALL):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                self.closing[opened.pop()] = brace.start()

    def emit(self, kind: str, value: str, start: int) -> None:
        start = min(start, len(self.source) - 1)
        self.tokens.append(Token(kind, value, self.text, start, max(self.at, start + 1), self.gap))
        self.gap = 0

    def until(self, end: int) -> None:
        font = self.font
        while self.at < end:
            self.step()
        self.font = font

    def skip(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.source, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def raw_argument(self) -> tuple[int, int]:
        """Step over an argument, and say where its inside is."""
        self.skip(r"\s*")
        start = self.at
        if start in self.closing:
            self.at = self.closing[start] + 1
            return start + 1, self.at - 1
        count = len(self.tokens)
        self.argument()
        del self.tokens[count:]
        return start, self.at

    def raw_text(self) -> str:
        start, end = self.raw_argument()
        return self.source[start:end]

    def argument(self) -> None:
        """The tokens of one argument, without its braces."""
        self.skip(r"\s*")
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise RecursionError
        if (end := self.closing.get(self.at)) is not None:
            self.at += 1
            self.until(end)
            self.at = max(self.at, end + 1)
        elif self.at < len(self.source):
            self.step(single=True)
        self.depth -= 1

    def wrapped(self, opener: str = "{", closer: str = "}") -> None:
        self.emit("sign", opener, self.at - 1)
        self.argument()
        self.emit("sign", closer, self.at - 1)

    def step(self, single: bool = False) -> None:
        start = self.at
        if not single and (digits := _RECURRING.match(self.source, start)):
            self.at = digits.end()
            return self.recurring(digits[1] + digits[2], len(digits[2]), digits[3] or digits[4], start)
        if not single and (digits := _NUMBER.match(self.source, start)):
            self.at = digits.end()
            if len(digits[0].partition(".")[2]) > 1:
                self.skip(_MORE_DIGITS)
            return self.numeral(digits[0], start)
        run = None if single else LETTERS.match(self.source, start)
        if run and len(run[0]) > 1 and (not self.font or (run[0] in known.WORDS and len(run[0]) > 2)):
            return self.letters(run[0])
        piece = self.skip(_PIECE)
        if piece.isspace() or piece in known.SPACES:
            self.gap = max(self.gap, 1 if piece.isspace() else 2)
        elif piece in "0123456789":
            self.number(piece, start)
        elif piece in known.GREEK or (piece.isascii() and piece.isalpha()):
            self.letter(known.GREEK.get(piece, piece), start)
        elif piece in known.NAMES:
            self.emit("name", known.NAMES[piece], start)
        elif piece in ("^", "_"):
            self.script(piece, start)
        elif piece == "{" and start in self.closing:
            self.at = start
            self.wrapped()
        elif piece == r"\\":
            self.skip(r"\*?(\[\s*-?[0-9.]+\s*[a-z]{2}\s*\])?")
            self.emit("sign", piece, start)
        elif piece.startswith(("..", ". ")):
            self.emit("sign", r"\dots", start)
        elif piece in known.SIGNS:
            self.emit("sign", known.SIGNS[piece], start)
        elif piece.startswith("\\"):
            self.command(piece, start)
        else:
            self.character(piece, start)
        return None

    def numeral(self, written: str, start: int) -> None:
        """Digits with the marks between them. A comma that may be of either kind stays, for the parser."""
        if found := _ONE_COMMA.fullmatch(written):
            self.number(f"{found[1]},{found[2]}", start)
        elif _DOTTED_THOUSANDS.fullmatch(written):
            self.number(written.replace(".", ""), start)
        elif written.count(".") > 1:  # `4.3.2.1`
            for at, factor in enumerate(written.split(".")):
                if at:
                    self.emit("sign", r"\cdot", start)
                self.number(factor, start)
        else:
            self.number(re.sub(r"[^0-9.e-]", "", _BRACED_COMMA.sub(".", written)), start)

    def number(self, digits: str, start: int) -> None:
        if len(digits) > MAX_DIGITS:
            self.emit("error", f"a number has more than {MAX_DIGITS:,} digits", start)
        elif self.font and digits in ("0", "1"):
            self.letter(digits, start)
        else:
            self.emit("number", digits, start)

    def recurring(self, digits: str, places: int, period: str, start: int) -> None:
        """`0.1\\overline{6}` is a fraction."""
        self.emit("sign", r"\frac", start)
        for part in (int(digits + period) - int(digits), int("9" * len(period) + "0" * places)):
            for kind, value in (("sign", "{"), ("number", str(part)), ("sign", "}")):
                self.emit(kind, value, start)

    def letter(self, letter: str, start: int) -> None:
        name = f"{self.font}{{{letter}}}" if self.font else letter
        self.emit("name" if name in known.NAMES else "symbol", known.NAMES.get(name, name), start)

    def letters(self, run: str) -> None:
        """Letters side by side are a product, unless they spell a word or end in a function's name."""
        start, end = self.at, self.at + len(run)
        opens = re.compile(r"\s*[(\[_{\\|]|\s+[A-Z]").match(self.source, end) is not None
        apart = self.gap > 0 and SPACING.match(self.source, end) is not None
        if run[0].lower() + run[1:] in known.PROSE and (len(run) > 2 or (apart and run in ("if", "or", "so", "is"))):
            self.at = end
            return self.emit("text", run, start)
        if run not in known.WORDS and (_is_word(run) or self.is_called(run)):
            self.at = end
            return self.emit("symbol", upright(run), start)
        while self.at < end:
            here, rest = self.at, self.source[self.at : min(end, self.at + 12)]
            name = rest if rest in known.WORDS and (len(rest) > 2 or opens or run == "ln") else ""
            name = name or next(
                (word for word in ("log", "exp", "ln") if rest.startswith(word) and (word != "ln" or here == start)), ""
            )
            self.at += len(name) or 1
            if name:
                self.emit("name", known.WORDS[name], here)
            else:
                self.letter(rest[0], here)
        return None

    def is_called(self, run: str) -> bool:
        """The `Vol` of `Vol(A)`, and the `TV` of `TV(P, Q)` if its first letter stands nowhere else."""
        if _SYLLABLE.match(self.source, self.at) and run[1:] not in known.WORDS:
            return True
        if not (run.isupper() and run[0] not in "EP" and _SEVERAL_ARGUMENTS.match(self.source, self.at + len(run))):
            return False
        return run[0] not in re.sub(r"\\[A-Za-z]+|\^\{?T", "", self.source).replace(run, "")

    def script(self, mark: str, start: int) -> None:
        self.emit("sign", mark, start)
        font, self.font = self.font, ""
        exponential = [token.value for token in self.tokens[-2:]] == ["e", "^"]
        meant = _UNBRACED_SCRIPT.match(self.source, self.at)
        is_mark = mark == "_" or [token.value for token in self.tokens[-2:-1]] == ["}"]  # `x_i^-y`
        if meant and not (is_mark and re.match(r"-[^0-9]|1/|[^(]*\.", meant[0])):
            is_power = mark == "^" and meant[0][0] == "(" and not _BRACKETED_INDEX.fullmatch(meant[0])
            self.emit("sign", "{", start)
            self.at += is_power
            self.until(meant.end() - is_power)
            self.at += is_power
            self.emit("sign", "}", self.at - 1)
        else:
            self.wrapped()
        unbraced = re.fullmatch(r"\^-?[0-9]|\^-.+", self.source[start : self.at])
        if exponential and unbraced and _RUNS_ON.match(self.source, self.at):
            self.emit("error", "braces would show where the exponent ends", start)
        self.font = font

    def character(self, piece: str, start: int) -> None:
        for mark, table in (("^", _RAISED), ("_", _LOWERED)):
            if piece in table:
                plain = "".join(table[small] for small in piece + self.skip(f"[{''.join(table)}]*"))
                self.emit("sign", mark, start)
                self.emit("sign", "{", start)
                for part in re.findall(r"[0-9]+|.", plain):
                    self.emit("number" if part.isdigit() else "symbol" if part.isalpha() else "sign", part, start)
                return self.emit("sign", "}", start)
        base, *accent = list(unicodedata.normalize("NFD", piece))
        if piece in known.COMBINING_ACCENTS and self.tokens and self.tokens[-1].kind == "symbol":
            last = self.tokens.pop()
            self.emit("symbol", f"{known.COMBINING_ACCENTS[piece]}{{{last.value}}}", last.start)
        elif accent and accent[0] in known.COMBINING_ACCENTS and base.isalpha():
            self.emit("symbol", f"{known.COMBINING_ACCENTS[accent[0]]}{{{known.GREEK.get(base, base)}}}", start)
        elif words := _UNSPACED_WORDS.match(self.source, start):
            self.at = words.end()
            self.emit("text", words[0], start)
        elif piece in _WIDE_SIGNS:
            self.emit("sign", _WIDE_SIGNS[piece], start)
        elif piece == "√":
            self.emit("name", r"\sqrt", start)
        elif unicodedata.category(piece) != "Cf":
            self.emit("sign", piece, start)
        return None

    @abstractmethod
    def command(self, name: str, start: int) -> None:
        """Take in a command, which has just been stepped over, and its arguments."""


def _is_word(run: str) -> bool:
    in_order = run in "abcdefghijklmnopqrstuvwxyz"
    has_function = any(run.endswith(name) and len(run) <= len(name) + 2 for name in known.WORDS) or "log" in run[:5]
    spoken = len(run) > 3 and re.search("[eiou]|a.*a", run[1:] if run[0].isupper() else run) is not None
    return run in known.SHORT_WORDS or (spoken and not in_order and (not has_function or run == "VCdim"))
