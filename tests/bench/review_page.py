"""Time `chalkcheck review` on a large class, in headless Chromium: python tests/bench/review_page.py [STUDENTS]

A dozen submissions of `grade_class.py` are checked, and each is handed in by many students. The folder also holds
a thousand earlier clicks.
"""

import argparse
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chalkcheck
from chalkcheck.grading.marks.decisions import Log, Setting
from playwright.sync_api import Page, sync_playwright

DISTINCT, CLICKS, MOVES = 12, 1000, 30
# From a key going down to the frame after the one in which the condition holds.
TIMED_KEY = """async ([key, condition]) => {
  const start = performance.now(), frame = () => new Promise(requestAnimationFrame);
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  do await frame(); while (condition === "shown" ? !document.querySelector(".finding") : saved.textContent !== "Saved");
  await new Promise((done) => setTimeout(done));
  return performance.now() - start;
}"""


def write_large_class(folder: Path, students: int) -> None:
    runpy.run_path(str(Path(__file__).with_name("grade_class.py")))["write_class"](folder, DISTINCT)
    for number in range(students):
        work = folder / "canvas" / f"student{number}_{1000 + number}_{9000 + number}_hw.md"
        work.parent.mkdir(exist_ok=True)
        shutil.copy(folder / "submissions" / f"s{number % DISTINCT}.md", work)
    grades = chalkcheck.grade(folder / "sheet.md", folder / "canvas", folder / "out", jobs=1).grades
    log = Log(folder / "out")
    for grade in grades[:CLICKS]:
        log.record("the points", {Setting("answer", grade.problem, grade.student, "points"): 7})


def timed_keys(page: Page, label: str, *keys: tuple[str, str]) -> None:
    times = []
    for _ in range(MOVES):
        times.append([page.evaluate(TIMED_KEY, key) for key in keys][-1])
        time.sleep(0.2)
    print(f"{label}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def measure(out: Path) -> None:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        command = [sys.executable, "-m", "chalkcheck", "review", out]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().split()[-1]
                print(f"from the command to its address: {time.perf_counter() - start:.2f} s")
                page.goto(address)
                shown = page.wait_for_function("() => document.querySelector('.finding') && performance.now()")
                print(f"from the address to the first answer: {shown.json_value() / 1000:.2f} s")
                timed_keys(page, "to the next answer", ("j", "shown"))
                timed_keys(page, "until a click is saved and shown", ("j", "shown"), ("z", "saved"))
                start = time.perf_counter()
                page.request.get(f"{address}download/canvas.csv", timeout=0)
                print(f"writing every file and downloading canvas.csv: {time.perf_counter() - start:.1f} s")
            finally:
                server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=500)
    with tempfile.TemporaryDirectory() as name:
        write_large_class(Path(name), parser.parse_args().students)
        measure(Path(name, "out"))


if __name__ == "__main__":
    main()
