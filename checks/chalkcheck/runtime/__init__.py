"""How the judge's searches are run: each once, as cheaply as the evidence allows, and on all cores.

| file | job |
|---|---|
| searches.py | a search as a pure function of its terms; evaluation comes before proof |
| answers.py | the answers that a run already has, and whether it may still search |
| cache.py | the same on disk, between runs |
| proofs.py | a proof as data, which the kernel makes into a theorem again |
| pool.py, worker.py | the one pool of worker processes |
"""
