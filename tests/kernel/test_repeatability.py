"""Fresh variables are numbered through a whole process. Their numbers must reach nothing that the kernel returns."""

from chalkcheck.kernel import definedness
from chalkcheck.kernel.defined import _defined
from chalkcheck.terms import REAL, eq, fun, lam, op, over, upto, var


def test_the_conditions_of_a_summed_derivative_keep_their_order():
    x, n = var("x"), var("n")
    a, b, c = (var(name, fun(REAL, REAL)) for name in "abc")

    def slope(i):
        t = var("t")
        body = op("log", t + a(i)) + op("log", t + b(i)) + op("log", t + c(i))
        return op("derivative", lam(t, body), x)

    claim, found = eq(over("sum", upto(n), slope), 0), set()
    for _ in range(10):
        _defined.cache_clear()
        found.add(definedness(claim))
    assert len(found) == 1
