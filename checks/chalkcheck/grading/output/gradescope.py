"""The zip that Gradescope builds an autograder from."""

import pickle
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from ..sheet.loading import load_sheet
from .saving import save
from .store import SOLVERS
from .wheel import build_wheel, zipped

_SETUP = """\
#!/usr/bin/env bash
# Gradescope runs this once. Ubuntu 22.04 has Python 3.10, so uv fetches 3.11 into the autograder's own folder.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

if ! python3 -m pip --version; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
python3 -m pip install --target "$root/uv" uv
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1
"$root/uv/bin/uv" venv --python 3.11 "$root/venv"
"$root/uv/bin/uv" pip install --python "$root/venv/bin/python" --compile-bytecode \\
    --constraint "$root/source/constraints.txt" "$root"/source/chalkcheck-*.whl
"""

_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
# -P: no file of a student's can be imported, whatever the working folder.
OPENBLAS_NUM_THREADS=1 exec "$root/venv/bin/python" -P -m chalkcheck.grading.output.autograder "$root"
"""


def build_autograder(sheet_path: Path, target: Path, encoding: str | None = None, key: Path | None = None) -> list[str]:
    """Write the zip, and return warnings about the sheet."""
    sheet = load_sheet(sheet_path, encoding, key)
    wheel_name, wheel = build_wheel()
    files = {
        "setup.sh": _SETUP.encode(),
        "run_autograder": _RUN.encode(),
        wheel_name: wheel,
        # The same solvers as here give the same verdicts as here.
        "constraints.txt": "".join(f"{name}=={metadata.version(name)}\n" for name in SOLVERS).encode(),
        "sheet.pickle": pickle.dumps(replace(sheet, files=(), notes=()), protocol=5),
    }
    save(target, zipped(files))
    return list(sheet.notes)
