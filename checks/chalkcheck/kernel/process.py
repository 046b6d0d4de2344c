"""A solver's process, which answers scripts, is killed if it hangs, and never outlives the process that started it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from .errors import ClockStopped, SolverFailed

# A busy solver does not read, so it would miss the end of its input. This keeper does nothing else.
_KEEPER = (
    [sys.executable, "-I", "-S", "-c", "import os, sys; os.read(0, 1); os.kill(int(sys.argv[1]), 9)"]
    if os.name == "nt"
    else ["/bin/sh", "-c", 'read -r nothing; kill -9 "$0"']
)
_END = b"done"
# z3's own count of its memory is a budget like that of its work. A crash of its own says as little of the problem.
_GAVE_UP = (101, -signal.SIGSEGV, -signal.SIGABRT, 0xC0000005)
# Each reset frees z3's tables. Unless told, glibc gives them back to the system and must fetch them again.
_KEEP_HEAP = {"MALLOC_TRIM_THRESHOLD_": "32000000", "MALLOC_MMAP_THRESHOLD_": "32000000"}
_GLANCE = 0.5  # seconds between two looks at the solver's clock


class SolverProcess:
    """`seconds` is the CPU time that one script may take, so a busy machine stops nothing."""

    def __init__(self, command: Sequence[str], seconds: float) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        try:
            # In sessions of their own, so that Ctrl-C reaches only the parent, which ends them.
            self._solver = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True, env=os.environ | _KEEP_HEAP
            )
            keeper = [*_KEEPER, str(self._solver.pid)]
            self._keeper = subprocess.Popen(keeper, stdin=pipe, stdout=nowhere, stderr=nowhere, start_new_session=True)
        except OSError as error:
            raise SolverFailed(f"the solver {command[0]} cannot start ({error.strerror})") from error
        self._seconds = seconds
        self._script: str | None = None  # the one that it is working on
        self._overran = False
        self.ended = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def run(self, script: str) -> list[str]:
        """The lines of the answer. If the solver ran out of memory or crashed there are none, and it has ended."""
        assert self._solver.stdout
        lines: list[str] = []
        self._script = script
        try:
            self.tell(f'{script}(echo "{_END.decode()}")')
            for line in self._solver.stdout:
                if line.rstrip() == _END:
                    self._script = None
                    return lines
                lines.append(line.decode(errors="replace").rstrip())
            status = self._solver.wait()
        finally:
            if self._script is not None:  # after an interrupt too, or the next script would get this answer
                self.end()
        if self._overran:
            raise ClockStopped(f"the solver was stopped after {self._seconds:g} s of computing")
        if status in _GAVE_UP:
            return []
        raise SolverFailed(f"the solver ended with status {status}")

    def tell(self, script: str) -> None:
        """Send it without waiting."""
        assert self._solver.stdin
        with suppress(OSError):  # it has died, which the next reading finds out
            self._solver.stdin.write(f"{script}\n".encode())
            self._solver.stdin.flush()

    def end(self) -> None:
        self.ended.set()
        for process in (self._keeper, self._solver):
            process.kill()
            process.wait()
        self.let_go()

    def let_go(self) -> None:
        """Close this process's ends of the pipes."""
        for stream in (self._keeper.stdin, self._solver.stdin, self._solver.stdout):
            if stream and not stream.closed:
                with suppress(OSError):
                    stream.raw.close()  # type: ignore[attr-defined]

    def _watch(self) -> None:
        watched, start = None, None
        while not self.ended.wait(_GLANCE):
            script = self._script
            if script is None or script is not watched:
                watched, start = script, None
                continue
            import psutil

            with suppress(psutil.Error):
                used = sum(psutil.Process(self._solver.pid).cpu_times()[:2])
                start = used if start is None else start
                if used - start > self._seconds and self._script is script:
                    self._overran = True
                    os.kill(self._solver.pid, 9)
                    return
