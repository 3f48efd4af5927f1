"""One module for each command, found by its name: `score.py` is `samesay score`, and
`train_meaning.py` is `samesay train meaning`.

A module defines `command`, a typer function whose docstring is its help. A parameter whose type is one
of the dataclasses of `samesay.cli.options` stands for all of that class's options. `--help` imports
every module here, so anything that loads NumPy is imported inside `command`.
"""
