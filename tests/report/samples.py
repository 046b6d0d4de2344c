"""Results built by hand, so that the pages are tested apart from the reader's and the prover's strength."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from chalkcheck.experiments import Lecture
from chalkcheck.experiments.results import DerivationLine, ExperimentResult, Plot, Series, Table
from chalkcheck.kernel import AXIOMS
from chalkcheck.library.results import ErratumResult, Location, VerifiedResult, VerifyResult
from chalkcheck.reader.document import Document, Place
from chalkcheck.reader.source import load, load_text
from chalkcheck.results import DocumentResult, StepResult, Verdict

HOMEWORK = r"""# Problem set 3

## A failure probability

Let $H$ be a non-empty **finite** set, let $m$ be a positive integer, and let $\epsilon, \delta \in (0,1)$.
Since $\epsilon > 0$, we have $\epsilon m \ge \ln\frac{|H|}{\delta}$. Therefore
$$\begin{aligned}
\Pr[F] &\le |H|(1-\epsilon)^m && \text{given} \\
       &= |H| e^{-\epsilon m} \\
       &\le |H| e^{-\ln\frac{|H|}{\delta}} = \delta.
\end{aligned}$$

## Least squares

- We get $\hat w = (X^\top X)^{-1} X^\top y$.
- Also $\oint_\gamma f \weird = 0$,
  and $\max_{h \in \mathcal H} \hat R_S(h) \le \sum_{i=1}^n \mathbb{1}[h(x_i) \ne y_i]$.
"""
PAPER = r"""\documentclass{article}
\newcommand{\course}{Learning Theory}
\newcommand{\norm}[1]{\left\| #1 \right\|}
\newtheorem{lemma}{Lemma}
\numberwithin{equation}{section}
\title{\course: ridge with $\lambda > 0$}
\author{Ada Byron \and Ben Okri\thanks{With help.}}
\date{3 March}
\begin{document}
\maketitle
\section{The loss}\label{sec:loss}
The update is $\theta_{t+1} = \theta_t - \eta g_t$, and we expand the loss:
\begin{align}
L(\theta) &= \norm{X\theta - y}^2 \label{eq:loss} \\
  &= (X\theta - y)^\top (X\theta - y) \nonumber \\
  &= \theta^\top X^\top X \theta + 2 y^\top X \theta + y^\top y. \label{eq:expanded}
\end{align}
\input{bounds}
\section{Rates}
By \eqref{eq:expanded} and Lemma~\ref{lem:mean} in Section~\ref{sec:loss}, we get
\[ \sqrt{\frac{2 v}{n}} \le \left( \frac{v}{n} + 2 \right) \tag{$*$} \]
and also $\sum_{i=1}^n i = \frac{n(n-1)}{2}$. Table~\ref{tab:rates} lists the rates.
\begin{table}
\begin{tabular}{l|cr}
\toprule
Method & \multicolumn{2}{c}{Cost} \\ \cmidrule(lr){2-3}
Closed form & $n d^2 + d^3$ & 12.5 \\ % 7 & 8 \\
Descent, R\&D & $\begin{pmatrix} a & b \\ c & d \end{pmatrix}$ & 3 \\
\bottomrule
\end{tabular}
\caption{What each method costs.}\label{tab:rates}
\end{table}
\end{document}
"""
BOUNDS = r"""\begin{lemma}\label{lem:mean} For losses in $[0, 1]$,
\begin{equation} \hat\mu = \int_0^1 \widehat{F}(t) \, dt \le \overline{x + y} \end{equation}
\end{lemma}
"""
ADVICE = r"Let $X \in \mathbb{R}^{n \times d}$."
# Each would set `window.attacked` or ask for an address, if it were not kept as text.
SCRIPT, IMAGE = "<script>window.attacked=1</script>", '<img src="x.png" onerror="window.attacked=1">'
LINK = r"\href{javascript:window.attacked=1}{x}"
HOSTILE = rf"{SCRIPT} {IMAGE} [x](javascript:y) ![x](x.png) $\text{{{IMAGE}}} + {LINK}$ $\unknown{{{SCRIPT}}}$"


def step(document: Document, source: str, verdict: Verdict, **details: Any) -> StepResult:
    """A verdict on the first stretch of the document that reads `source`."""
    text = next(text for text in document.sources.values() if source in text.text)
    start = text.text.index(source)
    place = Place(text.path, text.cell, *text.line_and_column(start), *text.line_and_column(start + len(source)))
    return StepResult(
        place, place.end_line, source, details.pop("reading", source), verdict, details.pop("message", ""), **details
    )


def judged(text: str, *verdicts: tuple[str, Verdict], name: str = "text.md") -> DocumentResult:
    document = load_text(text, name)
    return DocumentResult(name, tuple(step(document, *verdict) for verdict in verdicts), document=document)


def homework() -> DocumentResult:
    text = load_text(HOMEWORK, "homework.md")
    steps = (
        step(text, r"\epsilon > 0", "proved", uses=(5,)),
        step(text, r"\epsilon m \ge \ln\frac{|H|}{\delta}", "proved", by=("algebra",), uses=(5, 6)),
        step(
            text,
            r"\Pr[F] &\le |H|(1-\epsilon)^m",
            "proved",
            reading=r"\Pr[F] \le |H|(1-\epsilon)^m",
            by=("union bound",),
        ),
        step(
            text,
            "|H|(1-\\epsilon)^m && \\text{given} \\\\\n       &= |H| e^{-\\epsilon m}",
            "refuted",
            reading=r"|H|(1-\epsilon)^m = |H| e^{-\epsilon m}",
            message="The two sides differ.",
            counterexample={"H": "{1}", r"\epsilon": "1/2", "m": "1"},
            sides=("1/2", "about 0.6065"),
            repair=r"|H|(1-\epsilon)^m \le |H| e^{-\epsilon m}",
        ),
        step(text, r"\le |H| e^{-\ln\frac{|H|}{\delta}}", "proved", by=(r"$e^x$ is increasing", "algebra")),
        step(text, r"|H| e^{-\ln\frac{|H|}{\delta}} = \delta", "proved"),
        step(text, r"\hat w = (X^\top X)^{-1} X^\top y", "conditional", needs=(r"$X^\top X$ invertible",)),
        step(text, r"\oint_\gamma f \weird = 0", "unread", reading="", message=r"\weird is not known"),
        step(text, r"\hat R_S(h) \le \sum_{i=1}^n", "undecided", message="held in 2,000 models with n ≤ 4"),
    )
    return DocumentResult("homework.md", steps, notes=("Nothing says what $X$ is.",), document=text)


def paper(folder: Path) -> DocumentResult:
    """Two files, with every kind of undecided step."""
    (folder / "paper.tex").write_text(PAPER)
    (folder / "bounds.tex").write_text(BOUNDS)
    text = load(folder / "paper.tex")
    expanded = r"(X\theta - y)^\top (X\theta - y) = \theta^\top X^\top X \theta %s 2 y^\top X \theta + y^\top y"
    tested = step(text, r"\le \overline{x + y}", "undecided", kind="tested", message="It held in 900 models.")
    steps = (
        step(text, r"\theta_{t+1} = \theta_t - \eta g_t", "undecided", kind="given", message="An update rule."),
        step(text, r"= (X\theta - y)^\top (X\theta - y)", "proved", by=("matrix algebra",)),
        step(
            text,
            r"= \theta^\top X^\top X \theta + 2 y^\top X \theta + y^\top y",
            "undecided",
            kind="suspect",
            reading=expanded % "+",
            repair=expanded % "-",
            counterexample={"X": "1", r"\theta": "1", "y": "1"},
            sides=("0", "4"),
        ),
        tested,
        step(
            text,
            r"\sqrt{\frac{2 v}{n}} \le \left( \frac{v}{n} + 2 \right)",
            "conditional",
            rests_on=(tested.line,),
            rests_on_places=(tested.place,),
        ),
        step(
            text,
            r"\sum_{i=1}^n i = \frac{n(n-1)}{2}",
            "refuted",
            repair=r"\sum_{i=1}^n i = \frac{n(n+1)}{2}",
            counterexample={"n": "1"},
            sides=("1", "0"),
        ),
    )
    advice = f'3 steps hang on $X$, which nothing declares. If it is meant so, add: "{ADVICE}"'
    notes = (advice, *(f"Note number {number}." for number in range(2, 15)))
    return DocumentResult(text.path, steps, notes=notes, document=text)


def notebook() -> DocumentResult:
    """The same line numbers stand in two cells."""
    table = "| size | bound |\n|---|--:|\n| $|H|$ | 2 |\n| none | $1 < 2$ |"
    cells = [("markdown", "We have $a = b$."), ("code", "print(1)"), ("markdown", f"So $a + 1 = b + 1$.\n\n{table}")]
    data = {
        "nbformat": 4,
        "metadata": {},
        "cells": [{"cell_type": kind, "source": text, "metadata": {}} for kind, text in cells],
    }
    text = load_text(json.dumps(data), "lab.ipynb")
    first = step(text, "a = b", "undecided")
    second = step(text, "a + 1 = b + 1", "conditional", rests_on=(1,), rests_on_places=(first.place,))
    return DocumentResult(text.path, (first, second, step(text, "1 < 2", "proved")), document=text)


def hostile_document() -> DocumentResult:
    formula = rf"\text{{{IMAGE}}} + \text{{{SCRIPT}}} = {LINK}"
    escaped = HOSTILE.replace("<", "&lt;")  # or the Markdown reader would drop the tags itself
    text = load_text(f"# {escaped}\n\n{escaped}\n\nThen ${formula}$.", f"{IMAGE}.md")
    details = {"message": HOSTILE, "by": (HOSTILE,), "needs": (HOSTILE,), "sides": (HOSTILE, HOSTILE)}
    found = step(text, formula, "conditional", counterexample={formula: HOSTILE}, repair=formula, **details)
    return DocumentResult(text.path, (found,), notes=(HOSTILE,), document=text)


def experiment(words: str = "Failure rate") -> ExperimentResult:
    sizes = [1, 2, 4, 8, 16]
    rates = [0.8**size for size in sizes]
    measured = Series(words, sizes, rates, "points", [rate * 0.8 for rate in rates], [rate * 1.2 for rate in rates])
    bound = Series(r"bound $|H| e^{-\epsilon n}$", sizes, [3 * 0.82**size for size in sizes], "dashed")
    return ExperimentResult(
        "failure-rate",
        "simulation",
        words,
        checks=5,
        values={"least_n": 225, "rate": 0.123456, "exact": ["125/432", words]},
        derivation=(DerivationLine(r"(1-\epsilon)^n \le e^{-\epsilon n}", words),),
        tables=(Table(words, ("$n$", words), (("1", "1/4"), ("2", "9/32"), ("3", words))),),
        plots=(Plot(words, "$n$", words, (measured, bound), log_y=True),),
    )


def library(words: str = "Failure rate") -> VerifyResult:
    axioms = tuple(AXIOMS)[:8]
    proof = judged("# Union bound\n\n**Lemma.** We have $a \\le a + 1$.", (r"a \le a + 1", "proved"))
    lemma = VerifiedResult("union-bound", "Union bound", "proved", "", proof, axioms[:3])
    statement = rf"**Theorem.** {words}: $\Pr[F] \le \delta$."
    result = VerifiedResult(
        "finite-class",
        words,
        "refuted",
        statement,
        homework(),
        axioms,
        (words,),
        ("union bound",),
        (experiment(words),),
    )
    error = ErratumResult(
        "closed-form",
        "error",
        (Location("later", 131), Location("2021", 122)),
        words,
        r"$w = (X^\top X)^{-1} X^\top y$",
        rf"$X^\top X w = X^\top y$ {words}",
        "refuted",
        words,
        printed_check=homework(),
        experiment=experiment(words),
        corrected_verdict="proved",
    )
    slip = ErratumResult("index", "slip", (Location("later", 286),), "An index is wrong.", "$S_i$", "$S_j$", "slip")
    other = replace(lemma, name="markov", title="Markov's inequality", axioms=axioms[2:5])
    return VerifyResult((result, other), errata=(error, slip), lemmas=(lemma,))


def deep_library() -> VerifyResult:
    """A result that rests on a chain of four lemmas, with errata that know their lecture."""
    base = library()
    titles = [f"Concentration of weakly dependent measurements, part {number}" for number in range(4)]
    lemmas = tuple(
        replace(base.lemmas[0], name=f"part-{at}", title=title, lemmas=tuple(titles[at + 1 :]), axioms=tuple(AXIOMS))
        for at, title in enumerate(titles)
    )
    result = replace(base.results[0], lemmas=tuple(titles), axioms=tuple(AXIOMS), experiments=())
    places = (Location("later", 131, "Section 2.1, Theorem 7"),)
    error, slip = (replace(erratum, locations=places, result=result.name) for erratum in base.errata)
    lecture = Lecture("Lecture 9", "Ada Byron", {"later": "It has no date."})
    return VerifyResult((result,), (replace(error, quoted=False), replace(slip, quoted=True)), lemmas, lecture)
