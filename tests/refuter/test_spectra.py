"""Eigenvalues, norms, ranks and powers agree with mpmath, which shares no code with the evaluator."""

from random import Random

import mpmath
import pytest
from chalkcheck.refuter import bounds
from chalkcheck.terms import REAL, Term, eq, function, op


def matrix(rows: list[list[int]]) -> Term:
    def entry(i: Term, j: Term) -> Term:
        places = [(r, c, value) for r, row in enumerate(rows, 1) for c, value in enumerate(row, 1)]
        return op("add", 0, *(op("ind", eq(i, r) & eq(j, c)) * value for r, c, value in places))

    return function(REAL, lambda i: function(REAL, lambda j: entry(i, j)))


@pytest.mark.parametrize("seed", range(30))
def test_they_agree_with_mpmath(seed):
    random = Random(seed)
    n, d, k = random.randint(1, 3), random.randint(1, 3), random.randint(0, 3)
    wide, square = ([[random.randint(-2, 2) for _ in range(size)] for _ in range(n)] for size in (d, n))
    even = [[square[i][j] + square[j][i] for j in range(n)] for i in range(n)]
    eigenvalues = mpmath.eigsy(mpmath.matrix(even), eigvals_only=True)
    stretches = mpmath.svd_r(mpmath.matrix(wide), compute_uv=False)
    expected = {
        op("top_eigenvalue", matrix(even), n): max(eigenvalues),
        op("bottom_eigenvalue", matrix(even), n): min(eigenvalues),
        op("spectral_norm", matrix(wide), n, d): max(stretches),
        op("rank", matrix(wide), n, d): sum(one > 1e-9 for one in stretches),
        op("entry", op("mat_power", matrix(square), k, n), 1, n): (mpmath.matrix(square) ** k)[0, n - 1],
    }
    for term, value in expected.items():
        assert list(map(float, bounds(term))) == pytest.approx([float(value)] * 2, abs=1e-9), term.op
