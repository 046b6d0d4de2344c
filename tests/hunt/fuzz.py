"""Documents with slips of the pen. The reader may fail to read them, but must not crash."""

import re
from random import Random

from chalkcheck import reader
from chalkcheck.printing import latex
from chalkcheck.reader.source import load_text

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[A-Za-z]+|.", re.DOTALL)
_STRAYS = r"""
{ } ( ) [ ] | \| \{ \} $ $$ \[ \] ^ _ ' ! , . : ; = := < \le \in \sim \mid \to \cup \implies \forall \exists & \\ # %
0 1 2.5 -1 e i n x I T \dots \infty \sum \prod \max \arg\min \nabla \partial \frac \sqrt \log \hat \bar \top \Pr
\mathbb{E} \mathbb{R} \mathbb{1} \emptyset \left \right \text{ \begin{cases} \end{cases} \begin{align} \end{align}
\begin{proof} \newcommand \def \times \cdot \approx ≤ ε Let Assume Define Then where if and for all independent Case
Show that
""".split()  # noqa: SIM905


def damaged(text: str, random: Random) -> str:
    tokens = _TOKEN.findall(text)
    for _ in range(random.choice((1, 1, 2, 3, 8))):
        start, elsewhere = random.randrange(len(tokens)), random.randrange(len(tokens))
        stretch = tokens[elsewhere : elsewhere + random.choice((1, 1, 4, 12))]
        inserted = random.choice(([], stretch, [f" {random.choice(_STRAYS)} "]))
        tokens[start : start + random.choice((0, 1, 1, 3))] = inserted
        tokens = tokens or [" "]
    return "".join(tokens)


def survive(text: str, random: Random) -> str:
    """What became of the last step."""
    text = damaged(text, random)
    try:
        steps = reader.read(load_text(text)).steps
        for step in steps:
            assert step.readings or step.message, "a step has neither a reading nor a cause"
            assert all(latex(reading.term) for reading in step.readings)
    except Exception as error:
        error.add_note(text)
        raise
    return (steps[-1].problem or "read") if steps else "no step"
