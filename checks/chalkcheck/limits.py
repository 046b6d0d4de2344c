"""How much input is accepted. docs/files.md states these figures."""

MAX_TEXT_BYTES = 5_000_000  # of one document, with all that it includes; a notebook's outputs aside
MAX_NOTEBOOK_BYTES = 100_000_000  # with its outputs
MAX_NESTING = 200  # of brackets, macros and included files
MAX_EXPANSIONS = 100_000
MAX_EXPANDED_CHARACTERS = 4 * MAX_TEXT_BYTES
MAX_DIGITS = 10_000
MAX_SUBMISSIONS = 5_000
MAX_UNPACKED_BYTES = 2_000_000_000
