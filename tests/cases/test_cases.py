"""Every case in this folder gets the verdict written beside it. README.md gives the format."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from chalkcheck.checking import check_document
from chalkcheck.reader.document import Place
from chalkcheck.reader.source import load_text
from chalkcheck.results import MISTAKES, VERDICTS, DocumentResult, StepResult

COMMENT = re.compile(r"<!-- ([a-z ]+):\s*(.*?)\s*-->\n?", re.DOTALL)
OUTCOMES = {*VERDICTS, "suspect"}
# For each expectation, what the named step may be.
ACCEPTED = {outcome: {outcome} for outcome in OUTCOMES} | {
    "undecided": {"undecided", "suspect"},
    "holds": {"proved", "conditional"},
    "flagged": {*MISTAKES, "suspect"},
    "not-proved": OUTCOMES - {"proved"},
    "not-refuted": OUTCOMES - {*MISTAKES},
    "not-flagged": OUTCOMES - {*MISTAKES, "suspect"},
    "not-all-proved": OUTCOMES,
}
INNOCENT = ("proved", "holds", "not-refuted", "not-flagged")  # no step at all may be accused

Position = tuple[int, int]  # line and column


@dataclass(frozen=True)
class Case:
    name: str
    expectation: str
    text: str
    asks: list[tuple[str, str]]

    def locate(self, quote: str) -> tuple[Position, Position]:
        """Where the text last says this, however it is spaced: the first character, and just after the last."""
        found = list(re.finditer(r"\s*".join(map(re.escape, "".join(quote.split()))), self.text))
        if not quote or not found:
            raise LookupError(f"{self.name} does not say “{quote}”")
        start, end = (
            (self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at) - 1) for at in found[-1].span()
        )
        return start, end

    def steps_at(self, quote: str, document: DocumentResult) -> list[StepResult]:
        start, end = self.locate(quote)
        return [
            step
            for step in document.steps
            if (step.place.line, step.place.column) <= start and end <= (step.place.end_line, step.place.end_column)
        ]

    @property
    def quote(self) -> str:
        """The words that name the step which the case is about."""
        return dict(self.asks).get("step", "")


def cases_in(path: Path) -> list[Case]:
    parts = re.split(r"^## (\S+): (\S+)\s*$", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return [
        Case(f"{path.stem}/{name}", expectation, COMMENT.sub("", text).strip() + "\n", COMMENT.findall(text))
        for name, expectation, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]


CASES = [case for path in sorted(Path(__file__).parent.glob("*.md")) for case in cases_in(path)]


def assert_as_expected(case: Case, document: DocumentResult) -> None:
    verdicts = [step.verdict for step in document.steps]
    story = "\n".join(f"line {step.line}: {step.verdict}: {step.source}: {step.message}" for step in document.steps)
    named = case.steps_at(case.quote, document)
    assert named, f"“{case.quote}” is no step\n{story}"
    step = named[-1]

    accepted = ACCEPTED[case.expectation] | ({"undecided"} if "open" in dict(case.asks) else set())
    assert ("suspect" if step.kind == "suspect" else step.verdict) in accepted, story
    if case.expectation in INNOCENT:
        assert not set(verdicts) & set(MISTAKES), story
    if case.expectation == "not-all-proved":
        assert any(other.verdict != "proved" for other in (*document.steps, *document.goals)), story

    for ask, value in case.asks:
        match ask:
            case "no step":
                assert not case.steps_at(value, document), story
            case "steps":
                assert verdicts == value.split(), story
            case "goals":
                assert [goal.verdict for goal in document.goals] == value.split(), story
            case "kind":
                assert step.kind in value.split(), f"{step.kind}\n{story}"
            case "says":
                assert value in step.message
            case "never says":
                assert not any(value in other.message for other in document.steps), story
            case "needs":
                assert len(step.needs) == int(value), story
            case "rests on":
                assert step.rests_on == tuple(map(int, value.split())), story
            case "note":
                assert any(value in note for note in document.notes), document.notes
            case _:
                assert ask in ("step", "why", "open")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case: Case, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CHALKCHECK_DEBUG", "1")
    assert_as_expected(case, check_document(load_text(case.text)))


def passes(case: Case, *steps: StepResult) -> bool:
    try:
        assert_as_expected(case, DocumentResult("", steps))
    except AssertionError:
        return False
    return True


def made_up(case: Case, quote: str, verdict: str, **fields) -> StepResult:
    start, end = case.locate(quote)
    return StepResult(Place("", 0, *start, *end), start[0], quote, "", verdict, "", **fields)


def test_no_case_passes_without_steps() -> None:
    assert [case.name for case in CASES if passes(case)] == []


def test_only_cases_that_ask_for_no_decision_pass_when_nothing_is_decided() -> None:
    passed = [case for case in CASES if passes(case, made_up(case, case.quote, "undecided"))]
    expectations = {case.expectation for case in passed if "open" not in dict(case.asks)}
    assert {"not-proved", "not-refuted"} <= expectations <= {"undecided", *(one for one in ACCEPTED if "not-" in one)}


def test_another_step_does_not_stand_in_for_the_named_one() -> None:
    case = Case("twice", "proved", "Then $2x = 2$, so $x = 2$.\n", [("step", "x=2")])
    assert passes(case, made_up(case, "x = 2", "proved"))
    assert not passes(case, made_up(case, "2x = 2", "proved"))


def test_what_must_be_no_step_fails_as_one() -> None:
    case = Case("demand", "proved", "We want $x < 2$. Then $1 = 1$.\n", [("step", "1 = 1"), ("no step", "x < 2")])
    assert passes(case, made_up(case, "1 = 1", "proved"))
    assert not passes(case, made_up(case, "x < 2", "undecided"), made_up(case, "1 = 1", "proved"))


@pytest.mark.parametrize(
    ("expectation", "accepted"),
    [
        ("holds", "proved conditional"),
        ("flagged", "refuted ill-formed suspect"),
        ("suspect", "suspect"),
        ("not-all-proved", "conditional refuted ill-formed unread suspect given"),
    ],
)
def test_what_each_expectation_accepts(expectation: str, accepted: str) -> None:
    case = Case("one", expectation, "Then $x = 2$.\n", [("step", "x = 2")])
    steps = {verdict: made_up(case, "x = 2", verdict) for verdict in VERDICTS if verdict != "undecided"}
    steps |= {kind: made_up(case, "x = 2", "undecided", kind=kind) for kind in ("suspect", "given")}
    assert {name for name, step in steps.items() if passes(case, step)} == set(accepted.split())
    assert not passes(replace(case, asks=[*case.asks, ("kind", "tested")]), steps["suspect"])
