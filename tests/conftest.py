import gc
import math
from collections import defaultdict

from chalkcheck.cli import COLLECTION_THRESHOLDS

gc.set_threshold(*COLLECTION_THRESHOLDS)  # as the command line does


def pytest_addoption(parser):
    parser.addoption("--sample", type=int, metavar="N", help="run at most N cases of each test, evenly spread")


def pytest_collection_modifyitems(config, items):
    most = config.getoption("sample")
    if not most:
        return
    cases = defaultdict(list)
    for item in items:
        cases[item.nodeid.partition("[")[0]].append(item)
    items[:] = [item for group in cases.values() for item in group[:: math.ceil(len(group) / most)]]
