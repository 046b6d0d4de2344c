"""The templates' environment. Everything is escaped; only the filters here make markup from a document's text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ..plurals import counted
from ..results import VERDICTS
from . import breaking, wording
from .blocks import phrases
from .changes import marked
from .font import font_face
from .layout import lay_out
from .mathml import LONGEST, as_source, to_mathml

_PACKAGE = "chalkcheck.report"
_SHORT = 36  # symbols
_STYLES = ("page.css", "steps.css", "library.css")


@cache
def environment(package: str = _PACKAGE) -> Environment:
    """Finds templates in `package`, then here, so that other pages can extend `base.html`."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_PACKAGE)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(math=math, link=link, sentence=sentence, prose=prose, value=value, title_of=title_of)
    templates.filters.update(inline=inline, counted=counted, font_face=font_face)
    templates.globals.update(lay_out=lay_out, phrases=phrases, marked=marked)
    styles = "\n".join((files(_PACKAGE) / "templates" / name).read_text(encoding="utf-8") for name in _STYLES)
    templates.globals.update(wording=wording, VERDICTS=VERDICTS, STYLES=Markup(styles), VERSION=version("chalkcheck"))
    return templates


def render(template: str, **values: object) -> Markup:
    return Markup(environment().get_template(template).render(values))


def math(latex: str, display: bool = False) -> Markup:
    """A formula, in parts between which a line may break; or its source, if it cannot be typeset."""
    if not latex.strip():
        return Markup()
    if len(latex) > LONGEST:
        return as_source(latex)
    links = [latex[start:end] for start, end in breaking.links(latex, (0, len(latex)))]
    parts = (part for one in links for part in breaking.fragments(one))
    return _joined(parts, display) or to_mathml(latex, display) or as_source(latex)


def link(latex: str, display: bool = False) -> Markup:
    """Like `math`, for one link of a chain."""
    return _joined(breaking.fragments(latex), display) or to_mathml(latex, display) or as_source(latex)


def _joined(parts: Iterable[str], display: bool) -> Markup | None:
    typeset = [to_mathml(part, display) for part in parts]
    return Markup("<wbr>").join(filter(None, typeset)) if all(typeset) else None


def inline(formula: Markup, punctuation: str = "") -> Markup:
    """A formula in running text, which keeps its punctuation. A short one moves to the next line in one piece."""
    if len(formula.striptags()) <= _SHORT:
        return Markup('<span class="short">{}{}</span>').format(formula, punctuation)
    return formula + (f"\u2060{punctuation}" if punctuation else "")


def sentence(text: str) -> Markup:
    """Words with formulas between dollar signs."""
    parts = list(wording.split_sentence(text))
    return _woven([_with_code(words) for words, _, _ in parts], parts[:-1])


def _with_code(words: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(words))))


def _woven(words: Sequence[Markup], formulas: Sequence[tuple[str, str, bool]]) -> Markup:
    woven = words[0]
    for (_, latex, display), after in zip(formulas, words[1:], strict=False):
        punctuation = wording.leading_punctuation(after)
        woven += (_set_off(latex) if display else inline(math(latex), punctuation)) + after[len(punctuation) :]
    return woven


def _set_off(latex: str) -> Markup:
    return Markup('<span class="set-off">{}</span>').format(math(latex, True))


def prose(markdown: str) -> Markup:
    """Markdown with formulas. Raw HTML, links and images stay text."""
    from markdown_it import MarkdownIt

    parts = list(wording.split_sentence(markdown.replace("\ufffc", "")))
    parser = MarkdownIt("commonmark", {"html": False}).disable(["link", "image", "autolink", "reference", "entity"])
    rendered = parser.render("\ufffc".join(words for words, _, _ in parts))
    return _woven([Markup(words) for words in rendered.split("\ufffc")], parts[:-1])


def value(exact: object) -> Markup:
    """A computed value, such as `125/432` or `{1, 2}`: plain text, with a true minus sign."""
    return sentence(re.sub(r"(?<![\w$])-(?=\d)", "−", str(exact)))


def title_of(name: str) -> Markup:
    """`failure_rate` as a heading."""
    words = name if "$" in name or " " in name else re.sub("[-_]", " ", name)
    return sentence(words[:1].upper() + words[1:])
