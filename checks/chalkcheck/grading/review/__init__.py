"""`chalkcheck review`: a local page on which a person sets the points.

`desk` holds the class and follows the folder. `views` says what the page shows, `actions` what each click decides, and
`server` is the way between them and the browser. The page itself is plain JavaScript, under `static`.
"""
