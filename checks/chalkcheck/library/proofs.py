"""What a checked proof amounts to: its verdict, its statement, and what it rests on."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..results import DocumentResult, Verdict
from .results import VerifiedResult

_WORST_FIRST: tuple[Verdict, ...] = ("refuted", "ill-formed", "unread", "undecided", "conditional", "proved")

_HEADING = re.compile(r"^#[ \t]+(.+?)[ \t#]*$", re.MULTILINE)
_STATEMENT = r"^[#*_> ]*(?:{})(?![a-z]).*?(?=^[#*_> ]*Proof(?![a-z])|^#|\Z)"
_NAMED_HYPOTHESIS = re.compile(r"\b(?:[Aa]ssume|[Ss]uppose)(?:\s+that)?[\s*_]*\(([^\W\d][^()$]{2,})\)")


def verdict_of(document: DocumentResult) -> Verdict:
    """The worst verdict of any step or goal. A document without a step has shown nothing."""
    found = {step.verdict for step in (*document.steps, *document.goals)} | (set() if document.steps else {"undecided"})
    return next(verdict for verdict in _WORST_FIRST if verdict in found)


def text_of(document: DocumentResult) -> str:
    return "\n".join(source.text for source in document.sources)


def title_of(text: str, name: str) -> str:
    heading = _HEADING.search(text)
    return heading[1] if heading else name


def cited_in(document: DocumentResult) -> list[str]:
    return list(dict.fromkeys(title for step in (*document.steps, *document.goals) for title in step.cited))


def summarise(name: str, proof: DocumentResult, titles: Mapping[str, str]) -> VerifiedResult:
    """`titles` gives, for each title that can be cited, the title of the document that holds it."""
    text = text_of(proof)
    title = title_of(text, name)
    axioms = sorted({axiom for step in (*proof.steps, *proof.goals) for axiom in step.axioms})
    hypotheses = [" ".join(found.split()) for found in _NAMED_HYPOTHESIS.findall(text)]
    lemmas = dict.fromkeys(titles.get(cited, cited) for cited in cited_in(proof))
    return VerifiedResult(
        name,
        title,
        verdict_of(proof),
        _statement(text) or "\n\n".join(f"${step.reading}$" for step in proof.goals or proof.steps[-1:]),
        proof,
        axioms=tuple(axioms),
        trusted=tuple(dict.fromkeys(hypotheses)),
        lemmas=tuple(lemma for lemma in lemmas if lemma != title),
    )


def _statement(text: str) -> str:
    """Its theorems and corollaries, each up to its proof; failing those, its lemmas."""
    for kinds in ("Theorem|Corollary", "Lemma|Proposition|Claim"):
        if blocks := re.findall(_STATEMENT.format(kinds), text, re.MULTILINE | re.DOTALL):
            return "\n\n".join(block.strip() for block in blocks)
    return ""
