- id: chalkcheck
  name: chalkcheck
  description: Find mistakes in the mathematics of LaTeX, Markdown and notebook files.
  entry: chalkcheck check --format concise --sift
  language: python
  files: (?i)\.(tex|ltx|latex|md|markdown|qmd|rmd|ipynb)$
  require_serial: true
