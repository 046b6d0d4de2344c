"""A class's homework, checked against a problem sheet.

`run` is the job, in order: `sheet` reads the problems, `intake` finds who handed in what, `pool` has `assess` judge
each submission that is not stored yet, and `output` sets the points and writes it all.
"""
