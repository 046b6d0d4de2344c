"""Whether the cache, the number of workers or a crowded core changes any verdict, message or counterexample."""

import json
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .processes import CHALKCHECK, run
from .tables import target, targets

COPIES = 6


def steps_of(command: Sequence[str | Path], **options) -> list[dict]:
    data = json.loads(run(CHALKCHECK, *command, "--json", **options).output)
    return [step for one in data.get("documents") or data["results"] for step in one["steps"] + one["goals"]]


def compare(name: str, command: Sequence[str | Path]) -> None:
    with tempfile.TemporaryDirectory() as cache:
        cold = steps_of(command, cache=cache)
        warm = steps_of(command, cache=cache)
    # On one core there is one worker.
    with ThreadPoolExecutor(COPIES) as threads:
        crowded = list(threads.map(lambda _: steps_of(command, pin=True), range(COPIES)))
    for how, runs in (("a warm cache", [warm]), (f"one worker, in {COPIES} copies on one core", crowded)):
        changed = sum(ours != theirs for other in runs for ours, theirs in zip(cold, other, strict=True))
        target(f"of {len(cold)} steps of {name}, those that differ with {how}", changed, 0, "")


def measure(case_files: Sequence[Path], results: Sequence[str]) -> None:
    targets()
    compare("the cases", ["check", *case_files])
    compare("the library", ["verify", *results])
