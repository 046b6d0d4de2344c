"""The language server.

`server` speaks the protocol, and hands each changed file to the process in `checker`. `buffers` holds the editor's text
and the verdicts on it. `fixes` makes quick fixes, with `rewriting` to put a repair into the author's notation.
"""
