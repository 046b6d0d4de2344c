"""A count with its noun, for verdicts, the terminal and the pages alike."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
