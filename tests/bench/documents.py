"""Whole documents, beside the released version: from a cold cache, and again after one formula is edited."""

import json
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from chalkcheck.inputs import load_inputs

from .processes import CHALKCHECK, Run, run
from .tables import header, row, target, targets


def steps_of(done: Run) -> list[dict]:
    (document,) = json.loads(done.output)["documents"]
    return document["steps"] + document["goals"]


def holding(done: Run) -> int:
    return sum(step["verdict"] in ("proved", "conditional") for step in steps_of(done))


def edited(path: Path, steps: Sequence[dict]) -> bytes:
    """The file with 1 added to the step nearest its middle that was read and is written only once."""
    text = path.read_bytes()
    for _, step in sorted(enumerate(steps), key=lambda pair: abs(pair[0] - len(steps) / 2)):
        source = (json.dumps(step["source"])[1:-1] if path.suffix == ".ipynb" else step["source"]).encode()
        if step["reading"] and text.count(source) == 1:
            return text.replace(source, source + b" + 1")
    raise SystemExit(f"{path} has no step to edit")


def measure(paths: Sequence[Path], released: Path) -> None:
    start_up = run(CHALKCHECK, "check", "-", text=b"Then $1 = 1$.")
    before, now, again = [], [], []
    header("document", "released: wall, CPU", "now: wall, CPU", "memory", "steps that hold", "after an edit: wall, CPU")
    for path in (Path(document.path) for document in load_inputs(paths).documents):
        before.append(old := run(released, "check", "--json", path))
        with tempfile.TemporaryDirectory() as cache:
            now.append(new := run(CHALKCHECK, "check", "--json", path, cache=cache))
            text = edited(path, steps_of(new))
            again.append(run(CHALKCHECK, "check", "--json", "-", "--stdin-filename", path, cache=cache, text=text))
        times = [f"{done.wall:.1f} s, {done.cpu:.1f} s" for done in (old, new, again[-1])]
        row(path.name, *times[:2], f"{new.megabytes:.0f} MB", f"{holding(old)} → {holding(new)}", times[2])
    targets()
    for clock in ("wall", "cpu"):
        total = [sum(getattr(done, clock) for done in runs) for runs in (before, now)]
        target(
            f"times as fast as the release, in {clock.replace('cpu', 'CPU')} time",
            total[0] / total[1],
            10,
            "×",
            at_least=True,
        )
    target("the median document", statistics.median(done.wall for done in now), 5, " s")
    target("the slowest document", max(done.wall for done in now), 30, " s")
    target("the most memory", max(done.megabytes for done in now), 500, " MB")
    target("steps that hold", sum(map(holding, now)), sum(map(holding, before)), "", at_least=True)
    for name, pick in (("median", statistics.median), ("slowest", max)):
        seconds = pick([done.wall for done in again]) - start_up.wall
        target(f"the {name} run after an edit, beyond start-up", seconds, 1, " s")
