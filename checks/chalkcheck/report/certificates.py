"""A document's certificate: its text, what its proofs need of its context, and the kernel's proof of each proved step.

There is one for a document, not one for a step, because a step's proof holds those of the steps that it uses.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from ..runtime.answers import fingerprint
from . import stored_text

if TYPE_CHECKING:
    from ..kernel import Theorem
    from ..reader.document import Document
    from ..reader.statements import Derivation
    from ..results import DocumentResult

FORMAT = 1


def code() -> str:
    """Tells one version's certificates from another's, which may read a text or state an axiom otherwise."""
    return fingerprint(("terms", "kernel", "theories", "printing", "reader"))


def certify(derivation: Derivation, context: Sequence[Document], theorems: Sequence[Theorem | None]) -> str:
    """`theorems` has one item for each of `derivation.steps`: None where the step is not proved."""
    from .needed_context import needed_context
    from .proof_tables import dump

    context, proved = needed_context(derivation, context, {at: one for at, one in enumerate(theorems) if one})
    quoted = [step.place for step in derivation.steps]
    certificate = {
        "format": FORMAT,
        "chalkcheck": version("chalkcheck"),
        "code": code(),
        "context": [stored_text.pack(document) for document in context],
        "document": stored_text.pack(derivation.document, quoted),
        "steps": list(proved),
        "proof": dump(list(proved.values())),
    }
    return json.dumps(certificate, separators=(",", ":"))


def file_certificate(document: DocumentResult, name: str, files: dict[str, str | bytes]) -> dict[str, Any]:
    """Add the document's certificate to `files`. Returns its entry in report.json, which names that file."""
    path = None
    if document.certificate is not None:
        path = f"certificates/{name}.json"
        files[path] = document.certificate
    return {**document.to_json(), "certificate": path}
