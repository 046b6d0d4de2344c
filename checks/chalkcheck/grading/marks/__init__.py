"""What the checker found, what people decided, and the points that come of both.

`classroom` is the checker's side. People write `overrides` by hand, and make `decisions` on the review page. `rulings`
gives the two one form, and `points` folds them into a mark for each answer.
"""
