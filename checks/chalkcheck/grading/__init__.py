"""A class's homework, checked against a problem sheet.

`run` is the job, in order: `sheet` reads the problems, `intake` finds who handed in what, `assess` judges each
submission that is not stored yet, `marks` sets the points, and `output` writes it all. `review` is the page on which a
person sets the rest.
"""
