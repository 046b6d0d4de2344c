import gc
import math
import os
from collections import defaultdict
from tempfile import TemporaryDirectory

import pytest
from chalkcheck.cli import COLLECTION_THRESHOLDS

gc.set_threshold(*COLLECTION_THRESHOLDS)  # as the command line does


@pytest.fixture(scope="session", autouse=True)
def not_the_users_cache(tmp_path_factory):
    os.environ["CHALKCHECK_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def a_cold_cache(monkeypatch):
    """So that no test sees the answers of another, which may have replaced the prover."""
    with TemporaryDirectory(prefix="chalkcheck-cache-", ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("CHALKCHECK_CACHE", folder)
        yield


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
