import pytest
from chalkcheck.grading.sheet.citation_rules import read_citing
from chalkcheck.reader.source import load_text

NO_MARKOV = "You may not use Markov's inequality."


@pytest.mark.parametrize(
    ("sheet", "answer", "breaks_the_rule"),
    [
        (NO_MARKOV, "By Markov, $p \\le 1$.", True),
        (NO_MARKOV, "Por la desigualdad de Márkov, $p \\le 1$.", True),
        (NO_MARKOV, "$p \\le 1 \\quad \\text{(Markov)}$", True),
        (NO_MARKOV, "By linearity, $p \\le 1$.", False),
        (NO_MARKOV, "We do this without using Markov's inequality.", False),
        (NO_MARKOV, NO_MARKOV, False),
        ("You may use Markov's inequality.", "By Markov, $p \\le 1$.", False),
        ("Do not cite Jensen's inequality or the Cauchy–Schwarz inequality.", "By Cauchy-Schwartz, $p \\le 1$.", True),
        ("Chebyshev's inequality may not be cited here.", "By Chebychev, $p \\le 1$.", True),
        ("Without using the AM-GM inequality, show that $p \\le 1$.", "By AM–GM, $p \\le 1$.", True),
        ("Show, without citing Jensen, that $p \\le 1$.", "We see that $p \\le 1$.", False),
        ("You may use Markov's inequality, but not Chebyshev's.", "By Markov, $p \\le 1$.", False),
        ("You may use Markov's inequality, but not Chebyshev's.", "By Chebyshev, $p \\le 1$.", True),
        ("You may cite Markov's inequality without proof.", "Proof. By Markov, $p \\le 1$.", False),
        ("You may not use the union bound.", "The union of the events is $A$.", False),
        ("You may not use the union bound.", "By a union bound, $p \\le 1$.", True),
        ("You may only use Markov's inequality.", "By Markov's inequality, $p \\le 1$.", False),
        ("You may only use Markov's inequality.", "By Hoeffding's lemma, $p \\le 1$.", True),
        ("You may only use Markov's inequality.", "The bound is $p \\le 1$.", False),
    ],
)
def test_rules(sheet: str, answer: str, breaks_the_rule: bool) -> None:
    breach = read_citing(load_text(sheet).pieces).breach(load_text(answer).pieces)
    assert (breach is not None) == breaks_the_rule
