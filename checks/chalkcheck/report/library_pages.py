"""The report of `verify`: an index, a page for each result and lemma, the axioms, and the errata."""

from __future__ import annotations

import json
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..experiments.results import Plot
from ..library.results import ErratumResult, VerifiedResult, VerifyResult
from . import graph, markdown
from .axioms import ShownAxiom, describe
from .certificates import file_certificate
from .document_pages import file_names
from .layout import Layout, lay_out
from .rendering import render


@dataclass(frozen=True, eq=False)
class ResultPage:
    name: str  # of its files
    result: VerifiedResult
    is_lemma: bool

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.result.proof, f"{self.name}-", take_title=True)


class LibrarySite:
    """The library as its templates see it. Without `linked`, it is one fragment with no other page to point to."""

    def __init__(self, library: VerifyResult, *, linked: bool = True) -> None:
        self.library, self.linked = library, linked
        everything = (*library.results, *library.lemmas)
        names = file_names(result.name for result in everything)
        self.pages = [ResultPage(names[at], result, at >= len(library.results)) for at, result in enumerate(everything)]
        self.results = [page for page in self.pages if not page.is_lemma]
        self.lemmas = [page for page in self.pages if page.is_lemma]
        self.axioms: list[ShownAxiom] = describe(sorted({name for result in everything for name in result.axioms}))
        self.plots: dict[str, bytes] = {}
        self._plot_files: dict[int, str] = {}

    def cited(self, page: ResultPage) -> list[ResultPage]:
        titles = {title.casefold() for title in page.result.lemmas}
        return [other for other in self.pages if other is not page and other.result.title.casefold() in titles]

    def page_of(self, erratum: ErratumResult) -> ResultPage | None:
        return next((page for page in self.results if page.result.name == erratum.result), None)

    def errata_of(self, page: ResultPage) -> list[ErratumResult]:
        return [erratum for erratum in self.library.errata if self.page_of(erratum) is page]

    def overview(self) -> graph.Drawing:
        """The results that rest on another, on a lemma or on a fact taken on trust."""
        supports = {self._node(page, "results/"): self._supports(page, "results/") for page in self.pages}
        return graph.draw({node: below for node, below in supports.items() if below})

    def foundations(self, page: ResultPage) -> graph.Drawing:
        """One result, down to its axioms."""
        return graph.draw(
            {
                self._node(one, ""): [*self._supports(one, ""), *self._axiom_nodes(one)]
                for one in (page, *self.cited(page))
            }
        )

    def plot_file(self, plot: Plot, name: str) -> str:
        """Where the plot goes in the report's folder. Each is drawn once."""
        if id(plot) not in self._plot_files:
            from .plots import to_svg

            path = self._plot_files[id(plot)] = f"plots/{file_names([name])[0]}-{len(self.plots) + 1}.svg"
            self.plots[path] = to_svg(plot)
        return self._plot_files[id(plot)]

    def plot_address(self, plot: Plot, name: str) -> str:
        """The plot itself as an address, so that a page can be mailed alone."""
        return "data:image/svg+xml;base64," + b64encode(self.plots[self.plot_file(plot, name)]).decode()

    def _node(self, page: ResultPage, folder: str) -> graph.GraphNode:
        link = f"{folder}{page.name}.html" if self.linked else ""
        return graph.GraphNode("lemma" if page.is_lemma else "result", page.result.title, link)

    def _supports(self, page: ResultPage, folder: str) -> list[graph.GraphNode]:
        cited = self.cited(page)
        shown = {other.result.title.casefold() for other in cited}
        return [
            *(self._node(other, folder) for other in cited),
            *(graph.GraphNode("lemma", title) for title in page.result.lemmas if title.casefold() not in shown),
            *(graph.GraphNode("trusted", fact) for fact in page.result.trusted),
        ]

    def _axiom_nodes(self, page: ResultPage) -> list[graph.GraphNode]:
        return [
            graph.GraphNode("axiom", axiom.title, f"../axioms.html#{axiom.name}" if self.linked else "")
            for axiom in self.axioms
            if axiom.name in page.result.axioms
        ]


def library_files(library: VerifyResult) -> dict[str, str | bytes]:
    site = LibrarySite(library)
    files: dict[str, str | bytes] = {}
    data = _certified_json(site, files)
    files["report.json"] = json.dumps(data, indent=2)
    for page in site.pages:
        files[f"results/{page.name}.html"] = render("result.html", site=site, page=page, root="../")
    for name in ("library", "axioms", *(["errata"] if library.errata else [])):
        files["index.html" if name == "library" else f"{name}.html"] = render(f"{name}.html", site=site, root="")
    files["report.md"] = markdown.library(site)
    return {**files, **site.plots}


def _certified_json(site: LibrarySite, files: dict[str, str | bytes]) -> dict[str, Any]:
    """What `verify --json` prints, with every document that the pages show, each naming its certificate in `files`."""
    data = site.library.to_json()
    data["lemmas"] = [{"name": page.result.name, "verdict": page.result.verdict} for page in site.lemmas]
    for page, entry in zip(site.pages, [*data["results"], *data["lemmas"]], strict=True):
        entry.update(file_certificate(page.result.proof, page.name, files))
    errata = site.library.errata
    data["errata_checks"] = [
        {"name": f"{erratum.name} ({side})", **file_certificate(check, f"errata/{name}-{side}", files)}
        for erratum, name in zip(errata, file_names(erratum.name for erratum in errata), strict=True)
        for side, check in (("printed", erratum.printed_check), ("corrected", erratum.corrected_check))
        if check
    ]
    return data
