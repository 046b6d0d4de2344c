import re

import pytest
from chalkcheck.report.changes import marked
from chalkcheck.report.rendering import math


@pytest.mark.parametrize(
    ("written", "repaired", "expected"),
    [
        ("a + b = a + b + b", "a + b = a + b - b", ["+", "−"]),
        (r"\frac{x}{2} = e^x", r"\frac{x}{2} \le e^x", ["=", "≤"]),
        ("f = x^2 + x^2", "f = x^2 + x^3", ["2", "3"]),
        (r"A B = B A", r"A B = B^\top A", ["", "⊤"]),
        ("y = 2 x + 1", "y = 2 x", ["+1", ""]),
        (r"x > 0 \implies x = 1", r"x \ge 1", ["=", "≥"]),
        (r"y = x_2", r"y = x^2", ["msub", "msup"]),
    ],
)
def test_only_what_differs_is_marked(written, repaired, expected):
    found = [re.findall(r'<(\w+) class="changed"[^>]*>([^<]*)', one) for one in marked(math(written), math(repaired))]
    assert ["".join(text or tag for tag, text in parts) for parts in found] == expected
