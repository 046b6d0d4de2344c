"""Students meet each axiom under a name and a sentence, which stand in report/axioms.toml."""

from chalkcheck.kernel import AXIOMS
from chalkcheck.report import wording
from chalkcheck.report.axioms import glossary
from chalkcheck.report.mathml import to_mathml


def test_each_axiom_has_an_entry_and_each_entry_an_axiom():
    missing = "".join(f"\n[{name}]\nname = \"\"\nsays = ''\n" for name in AXIOMS if name not in glossary())
    assert not missing, f"Fill these in, and add them to checks/chalkcheck/report/axioms.toml:\n{missing}"
    assert glossary().keys() == AXIOMS.keys()


def test_names_are_plain_short_and_distinct():
    names = [entry["name"] for entry in glossary().values()]
    assert [name for name in names if not 0 < len(name) <= 48 or set(name) & set("$_\\")] == []
    assert len(set(names)) == len(names)


def test_each_sentence_is_whole_and_its_formulas_can_be_typeset():
    for entry in glossary().values():
        assert entry["says"][0].isupper() and entry["says"].endswith("."), entry
        assert all(to_mathml(latex) for _, latex, _ in wording.split_sentence(entry["says"]) if latex), entry
