"""`recheck` on real reports, as written and after each kind of edit."""

import json
import re
import shutil
import subprocess
import sys
from fractions import Fraction

import chalkcheck
import pytest
import z3
from chalkcheck import kernel
from chalkcheck.errors import InputError
from chalkcheck.kernel.certificate import replay
from chalkcheck.rechecking import solvers
from chalkcheck.report.proof_tables import dump
from chalkcheck.terms import FALSE

CONTEXT = "Let $x$ and $y$ be real numbers. Assume that $x > 7$.\n"
TEXT = r"""Then $x + 3 > 9$.

Hence $x^2 + y^2 \ge 2xy$.

Also $1 + y \le e^y$.

So $x > 11$.
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    (folder / "sheet.md").write_text(CONTEXT)
    (folder / "notes.md").write_text(TEXT)
    result = chalkcheck.check([folder / "notes.md"], folder / "sheet.md", report=folder / "report")
    assert [step.verdict for step in result.documents[0].steps] == ["proved", "proved", "proved", "refuted"]
    return folder / "report"


@pytest.fixture
def folder(original, tmp_path):
    """A copy of the report, far from the files that it is about."""
    return shutil.copytree(original, tmp_path / "report")


def edit(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


def edit_proof(folder, change):
    edit(folder / "certificates/notes.json", lambda certificate: change(certificate["proof"]))


def edit_step(folder, number, **values):
    edit(folder / "report.json", lambda report: report["documents"][0]["steps"][number].update(values))


def forge(folder, change):
    """Put other theorems, each with a proof that the kernel accepts, in place of the certified ones."""
    edit_proof(folder, lambda proof: proof.update(dump(change(replay(proof, lambda _: True)))))


def rejected(folder):
    return {step.line: step.reason for step in chalkcheck.recheck(folder).steps if step.outcome == "rejected"}


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "chalkcheck", *map(str, arguments)], capture_output=True, text=True)


def test_cvc5_confirms_an_honest_report(folder):
    pytest.importorskip("cvc5")
    result = chalkcheck.recheck(folder)
    assert (result.solver, result.passed) == ("cvc5", True)
    assert [(step.line, step.outcome) for step in result.steps] == [(line, "confirmed") for line in (1, 3, 5)]
    assert result.obligations["confirmed"] > 0


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x > 3$. Then $x > 2 \implies x^2 > 4 \implies x^2 > 3$.",
        r"Let $x > 2$. Then $x^2 > 4$, since $x > 1$.",
        "Let $x > 2$. Then $$2x + 2x + 2x + 2x = 8x\n> 16 > 15.$$",
        r"**Lemma.** Let $x \in \mathbb{R}$. Then $|x| \ge x$. *Proof.* If $x \ge 0$, then $|x| = x$. ∎",
        r"Let $x > 0$. Choose $y \in \mathbb{R}$ such that $y > x$. Then $y > 0$.",
    ],
)
def test_every_form_of_step_is_confirmed(text, tmp_path):
    (tmp_path / "notes.md").write_text(text, "utf-8")
    [document] = chalkcheck.check(tmp_path / "notes.md", report=tmp_path / "report").documents
    outcomes = [step.outcome for step in chalkcheck.recheck(tmp_path / "report").steps]
    assert outcomes == ["confirmed"] * len((*document.steps, *document.goals)) != []


def test_a_chosen_object_needs_a_proof_that_it_exists(tmp_path):
    (tmp_path / "notes.md").write_text("Let $x > 0$. Choose $y \\in \\mathbb{R}$ such that $y > x$.\nThen $y > 0$.")
    chalkcheck.check(tmp_path / "notes.md", report=tmp_path / "report")
    edit_step(tmp_path / "report", 0, verdict="undecided")
    assert rejected(tmp_path / "report") == {2: "the certificate's proof assumes something that the text does not"}


def test_without_cvc5_z3_is_used_and_named(folder):
    without = "import sys; sys.modules['cvc5'] = None; from chalkcheck.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", without, "recheck", folder], capture_output=True, text=True)
    assert done.returncode == 0
    assert "Proved steps: 3 confirmed" in done.stdout
    assert "cvc5 is not installed" in done.stderr


def test_an_edited_conclusion_is_rejected(folder):
    def restate(proof):
        proof["theorems"][0]["conclusion"] = proof["theorems"][1]["conclusion"]

    edit_proof(folder, restate)
    assert "does not end in the theorem" in rejected(folder)[1]


def test_an_edited_number_is_rejected(folder):
    def enlarge(proof):
        for term in proof["terms"]:
            if term[0] == "num" and Fraction(term[3]) == 9:
                term[3] = "90"

    edit_proof(folder, enlarge)
    assert 1 in rejected(folder)


def test_an_edited_premise_is_rejected(folder):
    def weaken(proof):
        for term in proof["terms"]:
            if term[0] == "num" and Fraction(term[3]) == 7:
                term[3] = "8"

    edit_proof(folder, weaken)
    assert "assumes something that the text does not" in rejected(folder)[1]


def test_an_inference_without_its_premises_is_rejected_by_the_solver(folder):
    def strip(proof):
        first = proof["theorems"][0]
        proof["inferences"].append(["solve", [], [first["conclusion"]], "linear"])
        first.update(inference=len(proof["inferences"]) - 1, hypotheses=[])

    edit_proof(folder, strip)
    assert rejected(folder) == {1: "an inference in its proof does not follow from its premises"}


@pytest.mark.parametrize("exists", [True, False])
def test_an_edited_axiom_is_rejected(folder, exists):
    def swap(proof):
        for inference in proof["inferences"]:
            if inference[0] == "axiom":
                types = [variable.type for variable in kernel.AXIOMS[inference[3]].variables]
                alike = [name for name, axiom in kernel.AXIOMS.items() if [v.type for v in axiom.variables] == types]
                inference[3] = [name for name in alike if name != inference[3]][-1] if exists else "all is true"

    edit_proof(folder, swap)
    assert 5 in rejected(folder)


def test_a_sound_proof_of_another_step_is_rejected(folder):
    forge(folder, lambda theorems: [theorems[1], *theorems[1:]])
    assert rejected(folder) == {1: "the certificate proves something other than this step"}


def test_a_proof_from_an_added_assumption_is_rejected(folder):
    forge(folder, lambda theorems: [kernel.solve(theorems[0].conclusion, [kernel.assume(FALSE)]), *theorems[1:]])
    assert rejected(folder) == {1: "the certificate's proof assumes something that the text does not"}


def test_a_step_relabelled_as_proved_is_rejected(folder):
    edit_step(folder, 3, verdict="proved")
    assert rejected(folder) == {7: "it has no certificate"}


@pytest.mark.parametrize("field", ["reading", "source"])
def test_a_step_reworded_in_the_report_is_rejected(folder, field):
    edit_step(folder, 0, **{field: "x + 3 > 90"})
    assert list(rejected(folder)) == [1]


@pytest.mark.parametrize("content", [None, "", "[]", '{"format": 2}', '{"format": 1}'])
def test_a_missing_or_damaged_certificate_rejects_every_proved_step(folder, content):
    path = folder / "certificates/notes.json"
    path.unlink()
    if content is not None:
        path.write_text(content)
    assert list(rejected(folder)) == [1, 3, 5]


def test_the_command_fails_on_a_rejection(folder):
    edit_step(folder, 3, verdict="proved")
    done = run("recheck", folder)
    assert done.returncode == 1
    assert "line 7: rejected: it has no certificate" in done.stdout
    assert json.loads(run("recheck", folder, "--json").stdout)["steps"][3]["outcome"] == "rejected"


@pytest.mark.parametrize(
    ("assertion", "outcome"),
    [
        ("(> (* 4.0 x (- 1.0 x)) 1.0)", "confirmed"),
        ("(and (is_int x) (< 0.0 x) (< x 1.0))", "confirmed"),
        ("(and (is_int x) (= (* x x) 4.0))", "rejected"),
    ],
)
def test_cvc5_decides_polynomials_and_integers(assertion, outcome):
    pytest.importorskip("cvc5")
    problem = f"(set-logic QF_NIRA)\n(declare-const x Real)\n(assert {assertion})\n"
    assert solvers.decide([problem], "cvc5", lambda done, total: None, []) == {problem: outcome}


def test_a_solver_that_hangs_is_killed_and_is_no_fault(monkeypatch):
    monkeypatch.setattr(solvers, "_z3", re.compile(r"(.*)*x").match)  # it backtracks for ever
    monkeypatch.setattr(solvers, "SECONDS", 0.05)
    problem, faults = "(assert false)" * 10, []
    assert solvers.decide([problem], "z3", lambda *_: None, faults) == {problem: "second solver gave up"}
    assert not faults


def test_obligations_are_written_as_plain_smtlib_beside_the_report(folder):
    result = chalkcheck.recheck(folder, smtlib=folder)
    files = list(folder.glob("*.smt2"))
    assert len(files) == sum(result.obligations.values()) > 0
    assert (folder / "index.html").exists()
    for file in files:
        solver = z3.Solver()
        solver.from_file(str(file))
        assert solver.check() == z3.unsat


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no report.json"), ("{", "damaged"), ('{"format": 9}', "format 9")]
)
def test_a_folder_without_a_report_gets_a_clear_error(tmp_path, content, message):
    if content:
        (tmp_path / "report.json").write_text(content)
    with pytest.raises(InputError, match=message):
        chalkcheck.recheck(tmp_path)
