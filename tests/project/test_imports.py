"""Which part may import which. The kernel stays small, and prover and refuter can test each other."""

import ast
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "checks" / "chalkcheck"
HEAVY = {"sympy", "numpy", "scipy", "matplotlib", "jinja2", "nbformat", "z3", "cvc5"}


def imported_names(code: str, package: str) -> Iterator[str]:
    """Late imports inside functions count too."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports_of(part: str) -> set[str]:
    files = list((PACKAGE / part).rglob("*.py")) or list(PACKAGE.glob(f"{part}.py"))
    return {
        name
        for path in files
        for name in imported_names(path.read_text("utf-8"), ".".join(path.parent.relative_to(PACKAGE.parent).parts))
    }


def parts_used_by(part: str) -> set[str]:
    """Directly or through other parts."""
    used, waiting = set(), [part]
    while waiting:
        found = {name.split(".")[1] for name in imports_of(waiting.pop()) if name.startswith("chalkcheck.")}
        waiting += found - used
        used |= found
    return used - {part}


def test_every_form_of_import_is_seen():
    code = "import chalkcheck.a\nfrom .. import b\ndef late():\n    from ..c.d import e"
    assert set(imported_names(code, "chalkcheck.kernel")) == {"chalkcheck.a", "chalkcheck.b", "chalkcheck.c.d.e"}


def test_terms_import_no_other_part():
    assert imports_of("terms")
    assert parts_used_by("terms") == set()


def test_the_kernel_imports_only_terms():
    assert parts_used_by("kernel") == {"terms"}


def test_the_kernel_does_not_trust_sympy():
    assert not [name for name in imports_of("kernel") | imports_of("terms") if name.startswith("sympy")]


def modules_reached(*patterns: str) -> set[str]:
    """By the files that match, directly or through other files."""
    reached, waiting = set(), [path for pattern in patterns for path in PACKAGE.glob(pattern)]
    while waiting:
        path = waiting.pop()
        if (name := path.relative_to(PACKAGE).as_posix()) not in reached:
            reached.add(name)
            package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
            code = re.sub(r"^if TYPE_CHECKING:\n(    .*\n)+", "", path.read_text("utf-8"), flags=re.MULTILINE)
            for parts in (name.split(".") for name in imported_names(code, package) if name.startswith("chalkcheck.")):
                stems = (PACKAGE.joinpath(*parts[1:end]) for end in range(2, len(parts) + 1))
                waiting += [f for stem in stems for f in (stem.with_suffix(".py"), stem / "__init__.py") if f.is_file()]
    return reached


def test_prover_and_refuter_share_no_code():
    proving = modules_reached("prover/*.py", "kernel/**/*.py", "theories/*/methods.py", "theories/*/methods/*.py")
    refuting = modules_reached("refuter/*.py", "theories/*/evaluate.py")
    assert "kernel/normal.py" in proving and "refuter/numbers.py" in refuting
    shared = {name for name in proving & refuting if not name.startswith(("terms/", "printing/"))}
    assert all(re.fullmatch(r"theories/(\w+/)?__init__.py", name) for name in shared), shared


def test_the_command_line_starts_without_heavy_libraries():
    code = "import sys, chalkcheck.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "chalkcheck.cli" in loaded
    assert not HEAVY & set(loaded)
