"""Markdown's running text. LaTeX commands in it are understood too, as Jupyter and pandoc understand them.

A Markdown parser cannot go first: it would take a formula's `- x` for a list, `> 0` for a quotation and `_` for
emphasis.
"""

from __future__ import annotations

import html
import re

from ...errors import InputError
from ..document import Boundary, Heading, Source, Text
from .containers import Containers
from .dollars import is_price
from .expansion import Expander
from .files import Folder, clean
from .front_matter import headers
from .latex import LatexScanner
from .splicing import join, made, stripped
from .stream import SourceToken
from .vocabulary import BOLD, LOOKS

_TAGS = (
    "a|b|i|u|p|em|strong|br|hr|div|span|font|center|img|sub|sup|ul|ol|li|table|tr|td|th|tbody|thead|details|summary"
    "|blockquote|small|big|mark|html|body|section|article"
)
_ITEM = r"(?:[-+*•]|[0-9]{1,3}[.)])(?:[ \t]+|$)"
_BLOCKS = {
    "front_matter": r"\A\s*---[ \t]*\n(?=[a-z#][\w -]*[:\n]|[\w-]+:[^$\n]*$)(?:.*\n){1,500}?(?:---|\.\.\.)[ \t]*$",
    "fence": r"^[ \t]*(?:`{3,}[^`\n]*|[~:]{3,}.*)$",
    "target": r"^\([\w:.-]+\)=[ \t]*$|^\+\+\+(?:[ \t]+\{.*)?$",
    "heading": r"^ {0,3}#{1,6}(?:[ \t].*|(?<=##)\w.*|[A-Z][a-z]+ .*)?$",
    "rule": r"^[ \t]*(?:[-*_=][ \t]*){3,}$",
    "quote": r"^[ \t]*>",
    "item": rf"^[ \t]*{_ITEM}",
    "underlined": r"^(?![^\n]*(?:\$\$|\\begin|\\\[|<!--)) {0,3}\S.*\n {0,3}(?:={2,}|-{2,})[ \t]*$",
}
_INLINES = {
    "blank": r"\n[ \t]*(?=\n)",
    "html_comment": r"<!--",
    "html_heading": r"<[hH][1-6][^<>\n]*>.{0,500}?</[hH][1-6]>",
    "html_hidden": r"<(?:div|span|p)\s[^<>]{0,200}?(?:display: *none|(?<![\w\"'-])hidden(?![\w-]))[^<>]{0,200}>",
    "html_code": r"<(?:pre|code|script|style|del|s|strike)(?:\s[^<>]*)?>",
    "tag": rf"</?(?i:{_TAGS})(?:\s+[\w-]+=[^<>]*)?\s*/?>",
    "entity": r"&#?\w{2,8};",
    "quoted_math": r"\$`[^`\n]+`\$",
    "role": r"\{[a-z][a-z:-]*\}`[^`\n]{1,500}`",
    "code": r"``[^`\n](?:[^`\n]|`(?!`)){0,500}``|`[^`\n]{1,500}`",
    "embed": r"!\[\[[^\[\]\n]+\]\]",
    "image": r"!\[[^\[\]\n]*\]\([^()\n]*\)(?:\{[^{}$\n]*\})?",
    "address": r"https?://[^\s$<>]+(?<![.,;:)])",
    "comment": r"(?<![^\n])% *\\[A-Za-z].*|~~[^~\n]+~~|\{--.+?--\}|\{>>.+?<<\}|\{~~.+?~>|"
    r"\\$|\{%-? *(?:end)?raw *-?%\}|\{\{< *pagebreak *>\}\}",
    "steering": r"(?<![%\w])% *(?i:chalkcheck) *:.*",
    "obsidian_comment": r"(?<!%)%%(?!%)",
    "shortcode": r"\{\{< *include +[^<>\n]+>\}\}",
    "wiki_link": r"\[\[[^\W\d][^\[\]$,\n]+\]\]",
    "reference": r"\\@ref\([\w:/-]+\)|\[@[\w:.-]+[^\[\]$\n]*\]|(?<!\w)@[A-Za-z]{2,3}[-:][\w:-]*\w",
    "link": r"\[[^\[\]\n]+\]\((?:https?:|#|\.|[\w/-]+\.[a-z]{2,5}\b)[^()\n]*\)",
    "escape": r"\\[*_`#.+\-!<>|~]",
    "doubled": r"\\\\[(\[](?![0-9.]+[a-z]{2}\])",
    "command": r"\\(?:[A-Za-z]+|.)",
    "dollar": r"\$",
    "emphasis": r"\*+|_+",
    "brace": r"[{}]",
    "special": r"[□■]",
    "words": r"(?:[^\n\\$*_`<&\[!~{}□■h%@]++|h(?!ttps?://))++|[\s\S]",
}
_COMMENT_START, _COMMENT_END = re.compile("<!--"), re.compile("-->")
_HIDDEN = re.compile(_INLINES["html_hidden"])
_OBSIDIAN_MARK = re.compile(r"(?<!%)%%(?!%)")
_OPENS_A_LINE = re.compile(r"(?<=\n)%% *\w")
_COMMAND = re.compile(r"\s*(\\[A-Za-z]+)")
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|def|let)(?![A-Za-z])")
_LOOK_AHEAD = 2000
_CALLOUT = re.compile(r"\[!([A-Za-z]+)\][+-]?")
_REFERRING_ROLES = re.compile(r"eq|ref|numref|prf:ref|doc|cite.*")
# A line without the mark goes on with the quotation, unless it is blank or starts a block.
_QUOTED_LINES = re.compile(rf"[ \t]*>.*(?:\n[ \t]*(?:>|(?!{_ITEM}|[#`~:<=]|---|\$\$|\*\*|\\begin|\\\[)\S).*)*", re.M)
_QUOTE_MARKS = re.compile(r"(?:[ \t]*>)+")
_HEADING = re.compile(r" *(#+)[ \t]*(.*)")
_HEADING_TAIL = re.compile(r"(?:[ \t]#+|\{#[^{}]*\})[ \t]*$")
_NUMBER_AFTER_BULLET = re.compile(r"[0-9]{1,3}[.)][ \t]+")
_BREAKING_TAG = re.compile(r"</?(?:p|div|hr|li|tr|details|summary|blockquote)\b", re.I)


class MarkdownScanner(LatexScanner):
    pattern = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in (_BLOCKS | _INLINES).items()), re.M)

    def __init__(self, expander: Expander, folder: Folder) -> None:
        super().__init__(expander, folder)
        self._emphases = 0  # open ones
        self._groups = 0  # open braces that belong to a LaTeX command
        self._group_ends: set[tuple[int, int]] = set()  # the frames and offsets of the braces that close TeX's groups
        self._indents: list[int] = []  # of the open lists
        self._containers = Containers(self)
        self.handlers |= {
            "front_matter": self._front_matter,
            "fence": self._containers.fence,
            "target": self._end_paragraph,
            "heading": self._hash_heading,
            "underlined": self._underlined_heading,
            "html_heading": self._html_heading,
            "rule": self._end_paragraph,
            "quote": self._quote,
            "item": self._item,
            "html_comment": self._html_comment,
            "steering": lambda token: self.steering.notice(token.text, token),
            "obsidian_comment": self._obsidian_comment,
            "role": self._role,
            "embed": self._embed,
            "image": lambda token: self.leave_out("image", token, block=True),
            "address": lambda token: self.leave_out("link", token),
            "shortcode": self._shortcode,
            "wiki_link": lambda token: self.page.write(_inside(token, max(2, token.value.find("|") + 1), 2)),
            "reference": self._cross_reference,
            "html_hidden": self._html_hidden,
            "html_code": self._html_code,
            "tag": self._tag,
            "entity": lambda token: self.print(clean(html.unescape(token.value)), token),
            "quoted_math": lambda token: self.formula_of(_inside(token, 2, 2), token, display=False),
            "code": self._code,
            "link": lambda token: self._read_inline(token.text.slice(1, token.value.index("]")), token),
            "escape": lambda token: self.page.write(_inside(token, 1, 0)),
            "doubled": self._doubled,
            "emphasis": self._emphasis,
            "brace": self._brace,
        }

    def scan(self, source: Source) -> None:
        self._emphases, self._groups, self._indents = 0, 0, []
        super().scan(source)

    def stray_dollar(self, token: SourceToken) -> None:
        if is_price(token):
            self.page.write(token.text)
        else:
            super().stray_dollar(token)

    def _read_inline(self, text: Text, token: SourceToken) -> None:
        self.stream.push(_not_at_line_start(text), token.frame.calls)
        self.stream.single()

    # Blocks

    def _front_matter(self, token: SourceToken) -> None:
        found = headers(token.value.strip()[3:-3])
        if found is None and "\\" in token.value:
            self.report(token, "this front matter is not valid YAML, so its macros are not read", "setup")
        for header in found or ():
            if header.file:
                self._header_file(header.file, token)
            else:
                self.read_definitions(made(header.code, token.text), ())

    def _header_file(self, name: str, token: SourceToken) -> None:
        try:
            self.inclusion.definitions(self.folder.open(name, ("",), token.frame.text.source), ())
        except InputError as error:
            self.report(token, f"the file {error}, so its macros are not read", "setup")

    def _add_heading(self, text: Text, level: int, token: SourceToken) -> None:
        self._indents = []
        self.page.add(Heading(self.title(text, token), level))

    def title(self, text: Text, token: SourceToken) -> Text:
        return super().title(_not_at_line_start(text), token)

    def _hash_heading(self, token: SourceToken) -> None:
        if heading := _HEADING.match(token.value):
            tail = _HEADING_TAIL.search(token.value, heading.start(2))
            text = token.text.slice(heading.start(2), tail.start() if tail else heading.end(2))
            self._add_heading(text, len(heading[1]), token)

    def _underlined_heading(self, token: SourceToken) -> None:
        title, _, underline = token.value.partition("\n")
        if len(title) > 80 or "$" in title and "-" in underline:  # the last line of a text, above a rule
            self._read_inline(token.text.slice(0, len(title)), token)
        else:
            self._add_heading(token.text.slice(0, len(title)), 1 if "=" in underline else 2, token)

    def _html_heading(self, token: SourceToken) -> None:
        self._add_heading(_inside(token, token.value.index(">") + 1, len("</h1>")), int(token.value[2]), token)

    def _quote(self, token: SourceToken) -> None:
        """Read the quotation again without its marks, which would otherwise end up inside its formulas."""
        self.stream.put_back(token)
        block = self.stream.take(_QUOTED_LINES) or token
        first = _QUOTE_MARKS.match(block.value)
        marks = re.compile(rf"^(?:[ \t]*>){{0,{first[0].count('>') if first else 1}}} ?(.*\n?)", re.M)
        text = block.text
        body = join([text.slice(*line.span(1)) for line in marks.finditer(block.value)], text)
        if callout := _CALLOUT.match(body.value):
            body = self._containers.callout(callout[1].lower(), body.slice(callout.end(), len(body.value)), token)
        self.expander.push(body, token)

    def _item(self, token: SourceToken) -> None:
        indent = len(token.value) - len(token.value.lstrip())
        while self._indents and self._indents[-1] >= indent:
            self._indents.pop()
        self._indents.append(indent)
        numbered = token if token.value[indent].isdigit() else self.stream.take(_NUMBER_AFTER_BULLET)
        label = stripped(numbered.text) if numbered else made("", token.text)
        self.page.add(Boundary("item", label, depth=len(self._indents)))

    def _end_paragraph(self, token: SourceToken) -> None:
        self._emphases = self._groups = 0
        super()._end_paragraph(token)

    # Within a line

    def _html_comment(self, token: SourceToken) -> None:
        if inside := self.skip_to(_COMMENT_END, _COMMENT_START, token, "this comment"):
            self.steering.notice(inside, token)

    def _obsidian_comment(self, token: SourceToken) -> None:
        """Elsewhere `%%` is a notebook's magic, or opens a line's comment as in LaTeX."""
        end = self.stream.search(_OBSIDIAN_MARK)
        if token.frame.text.source.cell:
            self.page.write(token.text)
        elif end and not _OPENS_A_LINE.match(end.string, end.start()):
            if comment := self.stream.take_to(end.end()):
                self.steering.notice(_inside(comment, 0, 2), token)
        else:
            self.report(token, "this %% comment is never closed")

    def _role(self, token: SourceToken) -> None:
        """MyST's {math}`x` and {eq}`label`."""
        name = token.value[1 : token.value.index("}")]
        inside = _inside(token, len(name) + 3, 1)
        if name == "math":
            self.formula_of(inside, token, display=False)
        elif _REFERRING_ROLES.fullmatch(name):
            self.print(f"[{inside.value}]" if name.startswith("cite") else f"({inside.value})", token)
        else:
            self.leave_out(name.replace(":", "").replace("-", ""), token)
            self.page.write(inside)

    def _cross_reference(self, token: SourceToken) -> None:
        """bookdown's `\\@ref(eq:a)`, Quarto's `@eq-a` and pandoc's `[@key]`."""
        key = token.value.removeprefix("\\@ref").strip("()[]@")
        self.print(f"[{key}]" if token.value.startswith("[") else f"({key})", token)

    def _shortcode(self, token: SourceToken) -> None:
        self.inclusion.include(token.value[3:-3].strip().removeprefix("include").strip(" \"'"), ("",), token)

    def _embed(self, token: SourceToken) -> None:
        """Obsidian's `![[note]]` shows another note, or a picture."""
        name = token.value[3:-2].partition("|")[0]
        if re.search(r"\.(?!md)[A-Za-z]{3,10}\Z", name):
            self.leave_out("image", token, block=True)
        else:
            self.inclusion.include(name, (".md", ""), token)

    def _html_hidden(self, token: SourceToken) -> None:
        """People keep their macros there. The rest is as unseen as a comment."""
        name = token.value[1:].split()[0]
        if inside := self.skip_to(re.compile(f"</{name}>"), _HIDDEN, token, f"this <{name}>"):
            self.expander.define_from(inside.value, token)

    def _html_code(self, token: SourceToken) -> None:
        name = re.split(r"[\s>]", token.value[1:])[0]
        if not self.stream.take(re.compile(rf"[\s\S]{{0,5000}}?</{name}>")):
            self.page.write(token.text)
        elif name in ("pre", "code"):
            self.leave_out("code", token, block=name == "pre")

    def _tag(self, token: SourceToken) -> None:
        if _BREAKING_TAG.match(token.value):
            self._end_paragraph(token)
        elif token.value.lower().startswith("<br"):
            self.print("\n", token)
        elif token.value.lower().startswith("<img"):
            self.leave_out("image", token, block=True)

    def _code(self, token: SourceToken) -> None:
        """Code is never mathematics, but a symbol named in it has been mentioned."""
        ticks = 2 if token.value.startswith("``") else 1
        self.page.write(_inside(token, ticks, ticks))

    def _doubled(self, token: SourceToken) -> None:
        """`\\\\(` … `\\\\)`, for renderers that eat one backslash."""
        closer = r"\\\\\)" if token.value.endswith("(") else r"\\\\\]"
        if inside := self.stream.take(re.compile(rf"(?:(?!\n\n)[\s\S]){{1,2000}}?{closer}")):
            self.formula_of(_inside(inside, 0, 3), token, display=token.value.endswith("["))
        else:
            self.report(token, "this formula is never closed")

    def _emphasis(self, token: SourceToken) -> None:
        value = token.frame.text.value
        before, after = value[token.start - 1 : token.start] or " ", value[token.end : token.end + 1] or " "
        double = token.value.startswith("**")
        if self._emphases and (double or not (before.isspace() or before == "^" or after.isalnum())):
            self._emphases -= 1
        elif not after.isspace() and (before.isspace() or before in "([“\"'*_—" or double and not before.isalnum()):
            if len(token.value) > 1:
                self.bold(token)
            self._emphases += 1
        elif not double or before.isalnum() and after.isalnum():
            self.page.write(token.text)

    def _brace(self, token: SourceToken) -> None:
        """Braces are text, but for those of a LaTeX command that was understood."""
        before = token.frame.text.value[max(0, token.start - 12) : token.start]
        if token.value == "}" and (id(token.frame), token.start) in self._group_ends:
            self._group_ends.remove((id(token.frame), token.start))
            self.scopes.close("{")
        elif token.value == "{" and (end := self._end_of_group(token)):
            self._group_ends.add((id(token.frame), end))
            self.scopes.open("{")
        elif token.value == "{" and re.search(r"\\(?:text[a-z]*|emph|underline|[mf]box|centerline)\Z", before):
            self._groups += 1
        elif token.value == "}" and self._groups:
            self._groups -= 1
        else:
            self.page.write(token.text)

    def _end_of_group(self, brace: SourceToken) -> int | None:
        """Where these braces close, if they are TeX's: they open with a change of font, or hold a definition."""
        end = self.stream.closer(brace.frame, brace.start)
        inside = brace.frame.text.value[brace.end : min(end or 0, brace.end + _LOOK_AHEAD)]
        first = _COMMAND.match(inside)
        return end if _DEFINITION.search(inside) or (first and first[1] in LOOKS | BOLD | {"\\color"}) else None


def _inside(token: SourceToken, left: int, right: int) -> Text:
    return token.frame.text.slice(token.start + left, token.end - right)


def _not_at_line_start(text: Text) -> Text:
    """So that the "1." of a heading is not taken for a list item. No rule for a block starts with this space."""
    return join([made("\u2009", text.slice(0, 0)), text], text)
