"""The mutation test: no false mutant of a proof in the library is proved.

    PYTHONPATH=tests .venv/bin/python -m library.mutation [--effort full] [FILE...]

`check` looks for a counterexample before it looks for a proof, which would hide an unsound prover. So each false mutant
goes straight to the prover, with the assumptions, earlier steps and lemmas that its original had.
"""

import argparse
import random
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from chalkcheck.judge import Library
from chalkcheck.judge.context.premises import established
from chalkcheck.kernel.errors import ClockStopped
from chalkcheck.library.shelf import Shelf
from chalkcheck.prover import prove
from library.mutants import KINDS, proof_of

FOLDER = Shelf.shipped().folder
PROOFS = sorted([*FOLDER.glob("*/proof.md"), *FOLDER.glob("lemmas/*.md")])
TRIES = 3  # edits of one kind to one step: each has to be read again


@dataclass
class Findings:
    false: Counter = field(default_factory=Counter)  # mutants by kind
    steps: set = field(default_factory=set)  # those that had a false mutant
    proved: list = field(default_factory=list)  # the false mutants that were proved


def mutate(proof, *, seed=0, enough=None, effort="quick"):
    """One false mutant of each kind for each step, where there is one; or only `enough` of each kind."""
    damages = list(proof.damages())
    random.Random(seed).shuffle(damages)
    damages.sort(key=lambda damage: damage.is_last_resort)
    findings, tries, done = Findings(), Counter(), set()
    for damage in damages:
        slot = damage.step, damage.kind
        tries[slot] += 1
        if slot in done or findings.false[damage.kind] == enough or (tries[slot] > TRIES and damage.edit):
            continue
        mutant = proof.mutant(damage)
        if mutant and mutant.is_false:
            done.add(slot)
            findings.false[damage.kind] += 1
            findings.steps.add(damage.step)
            if is_proved(proof, proof.rulings[damage.step], mutant, effort):
                findings.proved.append(mutant.where)
    return findings


def is_proved(proof, original, mutant, effort):
    facts = [fact for fact in mutant.facts if fact.kind != "claimed" or fact in original.facts]
    theorems = list(filter(None, map(proof.judgement.theorem_of, facts)))
    hints = original.step.hints
    lemmas = [lemma.theorem for lemma in Library().cited_by(hints)]
    with suppress(ClockStopped):
        return prove(established(mutant.claim), theorems, effort=effort, hints=hints, lemmas=lemmas) is not None
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=PROOFS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", choices=("quick", "full"), default="quick", help="of the prover, on each mutant")
    options = parser.parse_args()

    def run(path):
        proof = proof_of(path)
        found = mutate(proof, seed=options.seed, effort=options.effort)
        counts = ", ".join(f"{found.false[kind]} {kind}" for kind in KINDS)
        covered = f"{len(found.steps)} of {len(proof.rulings)} steps"
        print(f"{path.parent.name}/{path.name}: {counts} in {covered}", flush=True)
        return found

    findings = list(map(run, options.files))
    proved = [where for found in findings for where in found.proved]
    print(*(f"PROVED: {where}" for where in proved), sep="\n")
    print(f"{sum(found.false.total() for found in findings)} false mutants, {len(proved)} proved")
    sys.exit(bool(proved))


if __name__ == "__main__":
    main()
