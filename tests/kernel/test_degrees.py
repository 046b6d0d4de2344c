from chalkcheck.kernel import assume, solve, theorem
from chalkcheck.terms import INTEGERS, eq, op, var


def test_the_method_that_may_hang_is_not_asked_at_a_very_high_degree(monkeypatch):
    asked = []
    monkeypatch.setattr(theorem, "ask", lambda problem, theory, *rest: asked.append(theory) or ("unknown", ()))
    n, s = var("n"), var("s")
    assert solve(eq(n**4 * s**5, s + n), [assume(op("member", n, INTEGERS))]) is None
    assert "real" in asked
    assert "mixed" not in asked
