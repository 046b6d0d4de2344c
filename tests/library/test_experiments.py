"""The shipped experiments compute the known values, and each fails on a claim that is wrong."""

from fractions import Fraction
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from chalkcheck.experiments.lab import Experiment
from chalkcheck.theorems.error_decomposition.experiments import terms_of_2021
from chalkcheck.theorems.finite_class_bound.experiments import lecture_sample_size
from chalkcheck.theorems.sauer_shelah.experiments import small_subsets

THEOREMS = Path(str(files("chalkcheck.theorems")))
MODULES = [f"{path.parent.name}.experiments" for path in sorted(THEOREMS.glob("*/experiments.py"))] + [
    "errata.evidence"
]
EXPERIMENTS = {
    f"{module.partition('.')[0]}.{name}": value
    for module in MODULES
    for name, value in vars(import_module(f"chalkcheck.theorems.{module}")).items()
    if isinstance(value, Experiment)
}


@cache
def run(name):
    return EXPERIMENTS[name].run()


def each(result, names, **claims):
    return {f"{result}.{name}": claims for name in names.split()}


WRONG = {
    **each("hoeffding", "derivation small_laws tails", exponent=lambda rate: rate**2 / 24),
    **each("uniform_convergence", "derivation small_samples worst_hypothesis", factor=lambda size: 1),  # no union bound
    **each("sauer_shelah", "derivation every_class half_planes", bound=lambda n, d: small_subsets(n, d - 1)),
    **each("perceptron", "derivation every_order random_examples", bound=lambda ratio: ratio / 4),
    **each("adaboost", "derivation every_run stumps", exponent=lambda edge: -40 * edge**2),
    **each("stochastic_gradient_descent", "derivation every_sequence median", bound=lambda _, step, steps: step / 8),
    **each(
        "finite_class_bound",
        "derivation every_class thresholds every_distribution failure_rate",
        bound=lambda size, epsilon, n: (1 - epsilon) ** n,  # no union bound
    ),
    **each("finite_class_bound", "sample_sizes", sample_size=lambda size, e, d: lecture_sample_size(1, e, d)),
    **each("nfl_markov_step", "derivation every_law extremal_law sampled_laws", tail=Fraction(1, 6)),
    **each("nfl_markov_step", "memoriser", tail=Fraction(1)),
    **each(
        "normal_equations",
        "derivation small_integer_data every_label_and_rival against_lstsq",
        equations=lambda data, y: (data.T @ data, 2 * data.T @ y),
    ),
    **each("no_free_lunch", "derivation all_labelings random_labelings", expected_risk=Fraction(2, 5)),
    **each("no_free_lunch", "every_learner", expected_risk=Fraction(26, 100), largest=1),
    **each("no_free_lunch", "best_learner", tail=Fraction(51, 100)),
    **each("not_pac_learnable", "derivation", delta=Fraction(1, 7)),
    **each("not_pac_learnable", "twice_the_sample", delta=Fraction(1)),
    **each("not_pac_learnable", "growing_domain", floor=Fraction(1, 2)),
    **each("error_decomposition", "derivation", terms=lambda a, b, c, d: terms_of_2021(a, b, c, d) | {"estimation": b}),
    **each("error_decomposition", "signs", never_negative=("computation",)),
    **each("error_decomposition", "growing_class", deviation=lambda bins, n: (np.log(20) / (2 * n)) ** 0.5),
    **each("bayes_optimal", "derivation all_classifiers every_law thresholds", threshold=Fraction(1, 4)),
    **each("bayes_optimal", "all_regressors", centre=np.median),
    **each("test_set_estimate", "derivation small_test_sets", bound=lambda m, epsilon: 1 / (5 * m * epsilon**2)),
    **each("test_set_estimate", "coverage", exponent=lambda m, epsilon: -8 * m * epsilon**2),
    **each(
        "gradient_descent",
        "derivation every_spectrum rational_problems rate_against_condition",
        factor=lambda least, greatest: (1 - least / greatest) ** 3,
    ),
    **each("regression_cost", "derivation random_sizes", bound=lambda n, d: 4 * n * d),
    **each("regression_cost", "counted_operations", operations=lambda n, d: 2 * n * d**2),
    **each("rectangles", "derivation small_grid tightest_fit", bound=lambda epsilon, n: (1 - epsilon) ** n),
    **each("rectangles", "sample_sizes", sample_size=lambda epsilon, delta: lecture_sample_size(4, epsilon, delta)),
    **each("rectangles", "four_strips", strips_hit=3),
    # Evidence against a printed claim must fail on data for which that claim is right.
    **each("errata", "singular_gram_matrix", points=((1, 0), (0, 1))),
    **each("errata", "slow_descent", short=Fraction(1, 2)),
    **each("errata", "population_gap", labels=(0, 2)),
    **each("errata", "constant_predictors one_label_for_all", labels=(1, 1)),
    **each("errata", "one_point_of_a_parabola", points=(Fraction(1, 2), Fraction(1))),
    **each("errata", "memorised_samples", learn=lambda sample: lambda x: 0),
    **each("errata", "rare_large_loss", loss=2),
    **each("errata", "one_point_twice", chosen=(0, 1)),
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_passes(name):
    assert run(name).failures == ()
    assert run(name).passed


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_fails_on_a_wrong_claim(name):
    assert not EXPERIMENTS[name].run(**WRONG[name]).passed


def test_every_result_is_derived_checked_exactly_and_simulated():
    results = {name.partition(".")[0] for name in EXPERIMENTS} - {"errata"}
    assert len(results) == 17
    for result in results:
        found = [run(name) for name in EXPERIMENTS if name.startswith(f"{result}.")]
        assert {experiment.kind for experiment in found} >= {"symbolic", "exhaustive", "simulation"}
        assert any(experiment.derivation for experiment in found)


LEAST_MEAN = ["1/4", "9/32", "125/432", "2401/8192"]


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        ("no_free_lunch.all_labelings", "least_mean_risk", LEAST_MEAN),
        ("no_free_lunch.all_labelings", "mean_expected_risk memorise", LEAST_MEAN),
        ("no_free_lunch.all_labelings", "worst_expected_risk memorise", ["1/2", "9/16", "125/216", "2401/4096"]),
        ("no_free_lunch.all_labelings", "mean_tail memorise", ["1/2", "25/32", "347/384", "62749/65536"]),
        ("no_free_lunch.all_labelings", "worst_expected_risk majority", ["1/2", "3/8", "3/8", "735/2048"]),
        ("no_free_lunch.best_learner", "worst_tail", ["1/2", "13/16", "49/54"]),
        ("no_free_lunch.every_learner", "n", [1, 2, 3]),
        ("nfl_markov_step.extremal_law", "extremal_law", {"1/8": "6/7", "1": "1/7"}),
        ("nfl_markov_step.extremal_law", "least_tail", "1/7"),
        ("finite_class_bound.thresholds", "risk_above_epsilon", "3259/10000"),
        ("finite_class_bound.thresholds", "risk_at_least_epsilon", "361/625"),
        ("sauer_shelah.every_class", "classes", 65_535),
        ("sauer_shelah.every_class", "largest", [1, 5, 11, 15, 16]),
        ("rectangles.sample_sizes", "formula_n", 176),
        ("rectangles.sample_sizes", "least_n", 174),
        ("errata.slow_descent", "condition", "9"),
        ("errata.slow_descent", "factor", "16/25"),
        ("errata.slow_descent", "weight", "1/36"),
        ("errata.slow_descent", "factor_at_4", "9/25"),
        ("errata.slow_descent", "threshold", pytest.approx(4.083, abs=5e-4)),
        ("errata.population_gap", "training_gap", "1/(2*2**(2*T))"),
        ("errata.population_gap", "computation_error", "2**(-T) + 1/(2*2**(2*T))"),
        ("errata.constant_predictors", "gap", "1/2"),
        ("errata.rare_large_loss", "probability_of_zero", pytest.approx(0.99, abs=1e-3)),
    ],
)
def test_reference_value(name, path, expected):
    value = run(name).values
    for key in path.split():
        value = value[key]
    assert value == expected


@pytest.mark.parametrize(
    ("size", "epsilon", "delta", "lecture_n", "least_n"),
    [(1000, 0.05, 0.01, 231, 225), ("2^20", "0.1", "0.05", 169, 161), (2, "1/2", Fraction(1, 2), 3, 2)],
)
def test_sample_sizes(size, epsilon, delta, lecture_n, least_n):
    found = EXPERIMENTS["finite_class_bound.sample_sizes"].run({"size": size, "epsilon": epsilon, "delta": delta})
    assert found.values == {"lecture_n": lecture_n, "least_n": least_n}


EXTREMES = [
    {"size": 1, "epsilon": 0.999, "delta": 0.999, "n": 1, "m": 1, "rows": 1, "dimension": 1, "draws": 1, "steps": 1},
    {"size": "10^400", "epsilon": "1e-400", "delta": "1e-400", "m": "1e9", "rows": 2, "dimension": 9, "seed": "2^99"},
    {"size": 2, "epsilon": "0." + "9" * 40, "training_points": 2, "points": 2, "steps": 1000},
]


@pytest.mark.parametrize("settings", EXTREMES)
def test_extreme_parameters(settings):
    for name, experiment in EXPERIMENTS.items():
        if experiment.kind == "simulation" or name.endswith("sample_sizes"):
            assert experiment.run(settings).failures == (), name


def test_a_seed_decides_a_simulation():
    simulation = EXPERIMENTS["nfl_markov_step.sampled_laws"]
    assert simulation.run({"seed": 5}) == simulation.run({"seed": 5}) != simulation.run({"seed": 6})
