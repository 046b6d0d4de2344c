"""Reports that version 0.1.0 wrote (commit b3d07f7), without their pages."""

import json
import os
import shutil
from pathlib import Path

import chalkcheck
import pytest
from chalkcheck.rechecking.replaying import NOT_PROVABLE, PROVED_AGAIN

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "check", tmp_path / "report")


def edit(path, change):
    data = json.loads(path.read_bytes())
    change(data)
    path.write_text(json.dumps(data))


def outcomes(folder, document="notes.md"):
    return [(step.outcome, step.reason) for step in chalkcheck.recheck(folder).steps if step.document == document]


def test_true_steps_are_confirmed_and_one_that_was_wrongly_proved_is_not():
    *true, _, converse = chalkcheck.recheck(RELEASED / "check").steps
    assert [step.outcome for step in true] == ["confirmed"] * 4
    assert (converse.source, converse.outcome) == ("z = 3", "rejected") and NOT_PROVABLE in converse.reason
    assert not list(Path(os.environ["CHALKCHECK_CACHE"]).iterdir())


def test_a_librarys_report_is_confirmed_though_its_proofs_have_words_that_are_not_understood():
    steps = chalkcheck.recheck(RELEASED / "verify").steps
    assert {(step.document, step.outcome) for step in steps} == {("markov", "confirmed"), ("square", "confirmed")}


def test_a_proof_by_an_axiom_that_is_gone_is_found_again(folder):
    def rename(certificate):
        next(row for row in certificate["proof"]["inferences"] if row[0] == "axiom")[3] = "gone"

    edit(folder / "certificates/notes.json", rename)
    assert outcomes(folder) == [("confirmed", PROVED_AGAIN)] * 4


def test_a_solver_call_that_no_longer_holds_is_made_again(folder):
    def forget_premises(certificate):
        proof = certificate["proof"]
        proof["inferences"][proof["theorems"][0]["inference"]][1] = []
        for theorem in proof["theorems"][:1]:
            theorem["hypotheses"] = []
        del proof["theorems"][1:]

    edit(folder / "certificates/notes.json", forget_premises)
    assert outcomes(folder)[0] == ("confirmed", PROVED_AGAIN)


def test_a_false_step_that_is_relabelled_is_rejected(folder):
    edit(folder / "report.json", lambda report: report["documents"][0]["steps"][-1].update(verdict="proved"))
    assert outcomes(folder)[-1] == ("rejected", f"{NOT_PROVABLE}: it is now refuted")


def test_a_step_that_is_now_read_otherwise_says_how(folder):
    edit(folder / "report.json", lambda report: report["documents"][0]["steps"][0].update(reading="3 + x > 9"))
    assert outcomes(folder)[0] == ("confirmed", f"{PROVED_AGAIN}, as $x + 3 > 9$")


def test_a_new_report_may_replace_it(folder, tmp_path):
    (tmp_path / "new.md").write_text("Then $1 + 1 = 2$.\n")
    chalkcheck.check(tmp_path / "new.md", report=folder)
    assert not (folder / "certificates/notes.json").exists()
    assert chalkcheck.recheck(folder).counts["confirmed"] == 1


def test_a_theorems_hypotheses_still_hold_where_its_proof_is_found_again(tmp_path):
    folder = shutil.copytree(RELEASED / "verify", tmp_path / "report")
    for path in folder.glob("certificates/*.json"):
        edit(path, lambda certificate: certificate.update(proof={}))
    assert {(step.outcome, step.reason) for step in chalkcheck.recheck(folder).steps} == {("confirmed", PROVED_AGAIN)}
