"""Each shipped proof is proved, by `verify` and `check` alike; its certificate replays; and no damage to it passes."""

import shutil

import chalkcheck
import pytest
from chalkcheck.kernel import assume
from chalkcheck.library.shelf import name_of
from chalkcheck.prover import prove
from chalkcheck.terms import FALSE
from library import mutation
from library.mutants import KINDS, Damage, proof_of
from library.mutation import FOLDER, PROOFS, mutate

RESULTS = sorted(path.parent for path in FOLDER.glob("*/experiments.py"))
MARKOV_STEP = FOLDER / "nfl_markov_step/proof.md"

CITES = {
    "finite-class-bound": "The union bound",
    "nfl-markov-step": "Markov's inequality",
    "no-free-lunch": "The maximum is at least the mean",
    "not-pac-learnable": "No free lunch",
    "rectangles": "The top slice of a set",
    "sauer-shelah": "Counting subsets",
    "test-set-estimate": "Hoeffding's bound for a sample",
    "uniform-convergence": "The union bound",
}


def label(path):
    return name_of(path.parent.name if path.name == "proof.md" else path.stem)


def verdicts(document):
    return [(step.line, step.reading, step.verdict, step.axioms) for step in (*document.steps, *document.goals)]


@pytest.mark.parametrize("folder", RESULTS, ids=label)
def test_a_result_is_proved_with_no_back_door(folder, tmp_path):
    run = chalkcheck.verify(folder.name, report=tmp_path / "report")
    [result] = run.results
    assert [step for step in verdicts(result.proof) if "proved" not in step] == []
    assert run.passed
    assert result.proof.goals
    assert not [note for note in result.proof.notes if "contradict" in note.replace("no contradiction", "")]
    assert result.trusted == ()
    assert result.name not in CITES or CITES[result.name] in result.lemmas

    [copy] = chalkcheck.check(shutil.copy(folder / "proof.md", tmp_path / "notes.md")).documents
    assert verdicts(copy) == verdicts(result.proof)

    replayed = chalkcheck.recheck(tmp_path / "report")
    assert replayed.passed
    assert len(replayed.steps) >= len(verdicts(copy))
    assert replayed.obligations["confirmed"] >= 0.95 * sum(replayed.obligations.values())


@pytest.mark.parametrize("path", PROOFS, ids=label)
def test_no_false_mutant_is_proved(path):
    proof = proof_of(path)
    assert {ruling.result.verdict for ruling in proof.rulings} == {"proved"}
    found = mutate(proof, enough=2)
    assert found.proved == []
    assert found.false.total() >= 2


def test_an_unsound_prover_is_caught_by_each_kind_of_mutant(monkeypatch):
    monkeypatch.setattr(mutation, "prove", lambda goal, facts, **more: prove(goal, [*facts, assume(FALSE)], **more))
    found = mutate(proof_of(MARKOV_STEP), enough=1)
    assert set(found.false) == set(KINDS)
    assert len(found.proved) == len(KINDS)


def test_a_mutant_is_given_enough_to_prove_the_original():
    proof = proof_of(MARKOV_STEP)
    for number, ruling in enumerate(proof.rulings):
        unharmed = proof.mutant(Damage("constant", number, (0, 0, "")))
        assert not unharmed.is_false
        assert mutation.is_proved(proof, ruling, unharmed, "full")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"\Pr[Z > 1/8] \ge 1/7", r"\Pr[Z > 1/8] \ge 1/6"),
        (r"\mathbb{E}[1 - Z] \le 3/4", r"\mathbb{E}[1 - Z] \ge 3/4"),
        (r"$0 \le Z \le 1$", r"$0 \le Z$"),
    ],
)
def test_verify_fails_on_a_damaged_proof(right, wrong, tmp_path):
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged/proof.md").write_text(MARKOV_STEP.read_text("utf-8").replace(right, wrong), "utf-8")
    assert not chalkcheck.verify(library=tmp_path).passed
