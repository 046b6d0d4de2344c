import os
import sys
import time
from functools import partial

import pytest
from chalkcheck.grading.pool import MAX_WORKER_BYTES, JobFailure, run_jobs


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        (partial(os._exit, 1), "was killed"),
        (partial(int, "x"), "ValueError"),
        pytest.param(
            partial(bytearray, MAX_WORKER_BYTES),
            "memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only"),
        ),
    ],
)
def test_a_failure_costs_only_its_own_job(job: partial[object], reason: str) -> None:
    results = dict(run_jobs({"before": partial(abs, -1), "bad": job, "after": partial(abs, -2)}, 1, timeout=600))
    failure = results.pop("bad")
    assert isinstance(failure, JobFailure) and reason in failure.reason
    assert results == {"before": 1, "after": 2}


def test_a_job_that_never_ends_is_stopped() -> None:
    [(_, failure)] = run_jobs({"slow": partial(time.sleep, 1000)}, 1, timeout=0.2)
    assert isinstance(failure, JobFailure) and failure.timed_out
