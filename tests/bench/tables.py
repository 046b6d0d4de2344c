"""Markdown tables, printed as they are measured."""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def targets() -> None:
    header("figure", "measured", "target", "reached")


def target(what: str, measured: float, goal: float, unit: str, *, at_least: bool = False) -> None:
    reached = measured >= goal if at_least else measured <= goal
    digits = 0 if measured >= 100 or isinstance(measured, int) else 2
    row(what, f"{measured:,.{digits}f}{unit}", f"{'≥' if at_least else '≤'} {goal:,}{unit}", "yes" if reached else "no")
