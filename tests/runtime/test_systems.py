"""What differs on Windows, as far as any system can imitate it."""

import os
import subprocess
import sys

from chalkcheck.kernel.process import SolverProcess


def test_a_solver_may_end_its_lines_with_crlf():
    code = "import os; os.read(0, 100); os.write(1, b'unsat\\r\\n(p0)\\r\\ndone\\r\\n'); os.read(0, 1)"
    solver = SolverProcess([sys.executable, "-c", code], 100)
    assert solver.run("(check-sat)") == ["unsat", "(p0)"]
    solver.end()


def test_output_to_a_pipe_is_utf8_whatever_the_code_page(tmp_path):
    (tmp_path / "a.md").write_text("Let $\\alpha$ be real. Then $\\alpha^2 \\le \\alpha$.\n")
    command = [sys.executable, "-m", "chalkcheck", "check", "a.md"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (1, b"")
    assert "α² ≤ α" in done.stdout.decode("utf-8")
