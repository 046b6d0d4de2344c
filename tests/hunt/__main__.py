"""The long run: `PYTHONPATH=tests python -m hunt --count 100000`. It exits with 1 if it finds anything."""

import argparse
import gc
import os
import sys
import traceback
from collections import Counter
from functools import partial
from multiprocessing import Pool

from chalkcheck.cli import COLLECTION_THRESHOLDS
from chalkcheck.stack import with_room

from .duel import Disagreement
from .hunting import HUNTS


@with_room
def attempt(name: str, seed: int) -> str:
    try:
        return HUNTS[name].check(seed)
    except Disagreement as error:
        print(f"{name}, statement {seed}: {error}\n", flush=True)
        return "disagreement"
    except Exception:
        print(f"{name}, statement {seed}: {traceback.format_exc()}", flush=True)
        return "crash"


def run(name: str, seeds: range, jobs: int | None) -> bool:
    """Whether it found nothing."""
    tally: Counter[str] = Counter()
    with Pool(jobs, maxtasksperchild=100) as pool:
        for outcome in pool.imap(partial(attempt, name), seeds, chunksize=20):
            tally[outcome] += 1
            if tally.total() % 1000 == 0 or tally.total() == len(seeds):
                print(f"{name}, {tally.total():,} statements:", dict(tally.most_common()), flush=True)
    return not tally["disagreement"] and not tally["crash"]


def main() -> int:
    parser = argparse.ArgumentParser(description="Looks for wrong verdicts and crashes on random statements.")
    parser.add_argument("--only", action="append", choices=HUNTS, help="all of them unless given")
    parser.add_argument("--start", type=int, default=0, help="the number of the first statement")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--jobs", type=int, help="processes; one for each core unless given")
    options = parser.parse_args()
    os.environ["CHALKCHECK_DEBUG"] = "1"  # or a crash would pass for a verdict
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    seeds = range(options.start, options.start + options.count)
    clean = [run(name, seeds[:: HUNTS[name].every], options.jobs) for name in options.only or HUNTS]
    return int(not all(clean))


if __name__ == "__main__":
    sys.exit(main())
