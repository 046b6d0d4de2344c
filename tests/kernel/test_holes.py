"""Each way in which a false step could get through the kernel, shown to be closed."""

import dataclasses

import pytest
from chalkcheck.kernel import (
    ClockStopped,
    KernelError,
    Theorem,
    assume,
    axiom,
    definedness,
    discharge,
    enclose,
    generalise,
    instantiate,
    normal,
    presupposition,
    solve,
    solver,
    specialise,
    unwarranted,
)
from chalkcheck.kernel.certificate import replay
from chalkcheck.prover import prove
from chalkcheck.report.proof_tables import dump
from chalkcheck.terms import (
    AMBIENT,
    FALSE,
    INTEGERS,
    MATRIX,
    ONE,
    OUTCOME,
    REAL,
    TRUE,
    ZERO,
    TermTypeError,
    beta,
    conjunction,
    eq,
    exists,
    forall,
    fun,
    implies,
    lam,
    le,
    lt,
    make,
    named,
    num,
    op,
    over,
    set_of,
    sort,
    var,
)

x, y, n = var("x"), var("y"), var("n")
a = var("a", fun(REAL, REAL))
A = var("A", set_of(REAL))
X = var("X", fun(OUTCOME, REAL))
UPTO_N = op("range", 1, n)


def proved(claim, *facts):
    return prove(conjunction([definedness(claim), claim]), [assume(fact) for fact in facts]) is not None


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        (eq(ZERO * (ONE / x), 0), lt(0, x)),
        (eq(x / x, 1), lt(0, x)),
        (eq(x**0, 1), lt(0, x)),
        (eq(op("log", x) - op("log", x), 0), lt(0, x)),
        (eq(op("sqrt", x), op("sqrt", x)), le(0, x)),
        (eq(over("sum", UPTO_N, lambda i: a(i) / a(i) - 1), 0), over("forall", UPTO_N, lambda i: lt(0, a(i)))),
        (eq(op("sum", A, a), op("sum", A, a)), op("finite", A)),
        (eq(op("derivative", lam(y, op("abs", y)), x) * 0, 0), lt(0, x)),
        (eq(named("f", lam(y, ONE / y))(x) * 0, 0), lt(0, x)),
    ],
)
def test_definedness_comes_before_cancelling(claim, missing):
    assert not proved(claim)
    assert proved(claim, missing)


def test_cases_guard_definedness():
    assert proved(le(0, op("ite", lt(0, x), ONE / x, 0)))
    assert not proved(le(0, op("ite", le(0, x), ONE / x, 0)))


def test_a_function_paired_with_a_distribution_is_not_integrated():
    inverse = lam(y, ONE / y)
    assert definedness(op("pair", AMBIENT, inverse)) is definedness(inverse) is not TRUE


def test_integer_division_is_exact():
    assert not proved(eq(ONE / (n * 2), 0), INTEGERS(n), le(1, n))


def test_an_inverse_needs_an_invertible_matrix():
    M = var("M", MATRIX)
    claim = op("mat_eq", op("matmul", op("inverse", M, n), M, n), make("identity"), n, n)
    assert not proved(claim)
    assert proved(claim, op("invertible", M, n))


def test_axiom_instances_carry_their_guards():
    assert solve(eq(op("exp", op("log", x)), x), [axiom("exp_of_log", x)]) is None
    assert solve(eq(op("exp", op("log", x)), x), [axiom("exp_of_log", x), assume(lt(0, x))])


def test_sup_needs_a_bounded_inhabited_set():
    claim = le(a(x), op("sup", A, a))
    assert not proved(claim, A(x))
    assert proved(claim, A(x), over("forall", A, lambda i: le(a(i), 1)))
    assert not proved(eq(op("sup", A, a), op("sup", A, a)), op("finite", A))


@pytest.mark.parametrize(("binder", "relation"), [("max_over", "eq"), ("argmax", "subset")])
def test_max_needs_attainment(binder, relation):
    """Only an equation between two sets of best points is defined without it: both may be empty."""
    value = op(binder, op("interval_oo", 0, 1), lam(x, x))
    assert not proved(op(relation, value, value))


def test_an_unwritten_expectation_bounds_nothing():
    """Some C has P(|X| ≥ 1) ≤ C, but E X² may be infinite and so is no witness."""
    tail = over("prob", AMBIENT, lambda w: le(1, op("abs", X(w))))
    moment = over("expect", AMBIENT, lambda w: X(w) ** 2)
    no_bound = assume(forall(y, lt(y, tail)))
    by_moment = discharge(instantiate(no_bound, moment), no_bound.conclusion)
    claim = exists(y, le(tail, y))
    assert unwarranted(solve(claim, [by_moment, prove(le(tail, moment), [])])) == {normal(moment)}
    assert proved(claim)


def test_a_replay_refuses_an_unwritten_expectation():
    tail = over("prob", AMBIENT, lambda w: le(1, op("abs", X(w))))
    moment = over("expect", AMBIENT, lambda w: X(w) ** 2)
    no_bound = assume(forall(y, lt(y, tail)))
    by_moment = discharge(instantiate(no_bound, moment), no_bound.conclusion)
    bounded = prove(le(tail, moment), [])
    theorem = solve(exists(y, le(tail, y)), [by_moment, bounded])
    with pytest.raises(KernelError, match="does not write"):
        replay(dump([theorem]), lambda _: True)
    assert replay(dump([theorem, bounded]), lambda _: True)


def test_a_definition_cannot_refer_to_itself():
    """The name is only a label, so "x := x + 1" defines a new thing from the old one."""
    assert not proved(eq(named("x", x + 1), named("x", x + 1) + 1))
    assert proved(eq(named("x", x + 1), x + 1))


def test_a_binder_captures_what_a_definition_depends_on():
    w = var("w", OUTCOME)
    assert not proved(eq(op("variance", AMBIENT, lam(w, named("Y", X(w)))), 0))


def test_a_choice_owes_existence():
    chosen = op("choose", lam(y, lt(y * y, 0)))
    assert not proved(lt(chosen * chosen, 0))


def test_generalise_needs_an_arbitrary_variable():
    with pytest.raises(KernelError, match="arbitrary"):
        generalise(assume(lt(0, x)), x)
    assert not generalise(discharge(assume(lt(0, x)), lt(0, x)), x).hypotheses


def test_only_closed_theorems_hold_for_all_types():
    s, t = var("s", sort("S")), var("t", sort("S"))
    with pytest.raises(KernelError, match="without hypotheses"):
        specialise(assume(forall(s, forall(t, eq(s, t)))), s, x)


def test_loose_variables_never_reach_the_solver():
    with pytest.raises(KernelError, match="loose"):
        assume(le(make("bound", (), REAL, 0), 0))
    inner = over("sum", UPTO_N, lambda i: op("abs", a(i)))
    other = over("sum", op("range", 0, n), lambda i: op("abs", a(i)))
    assert solve(eq(inner, other)) is None


def test_terms_are_told_apart_by_type_and_not_by_name():
    assert solve(eq(var("f", fun(REAL, REAL))(x), var("f"))) is None
    assert normal(op("sum", UPTO_N, lam(x, a(x), "i"))) is normal(op("sum", UPTO_N, lam(y, a(y), "j")))


def test_applications_keep_their_congruence():
    assert solve(eq(a(x), a(y)), [assume(eq(x, y))])
    assert solve(eq(a(x), a(y))) is None


def test_substitution_does_not_capture():
    assert solve(FALSE, [instantiate(assume(forall(x, exists(y, lt(x, y)))), y)]) is None


def test_a_reversed_range_is_empty():
    assert normal(over("sum", op("range", 5, 2), lambda i: i)) is ZERO


def test_an_assumption_presupposes_only_what_it_must():
    assert presupposition(exists(x, eq(ONE / x, 2))) is TRUE
    assert presupposition(eq(op("derivative", lam(y, op("max", y, 0) ** 2), x), 0)) is TRUE
    assert presupposition(eq(ONE / x, 2)) is op("ne", x, 0)


def test_only_the_rules_make_theorems():
    with pytest.raises(KernelError):
        Theorem(FALSE, frozenset(), "axiom", (), (), "", object())
    with pytest.raises(dataclasses.FrozenInstanceError):
        assume(TRUE).conclusion = FALSE
    with pytest.raises(TermTypeError):
        beta(lam(x, x), TRUE)


def test_enclosures_are_tight_and_refuse_undefined_values():
    bounds = enclose(op("log", 20))
    assert solve(lt(num(29957) / 10000, op("log", 20)) & lt(op("log", 20), num(29958) / 10000), [bounds])
    with pytest.raises(KernelError):
        enclose(op("log", -1))


def test_a_solver_that_overruns_is_killed_and_replaced(monkeypatch):
    u, v, w = map(var, "uvw")
    hard = implies(op("and", *map(INTEGERS, (u, v, w))), ~eq(u**3 + v**3 + w**3, 33))
    monkeypatch.setattr(solver, "SECONDS", 0.3)
    solver.stop()
    with pytest.raises(ClockStopped):
        solve(hard, work=10**9)
    monkeypatch.undo()
    solver.stop()
    assert solve(le(x, x * x + 1))
