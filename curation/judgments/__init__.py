"""The judging core, which every judging screen and endpoint goes through. It imports no feature package.

A reply is parsed by `replies`, stored by `recording` and withdrawn by `undoing`. `standing` says which of a person's
answers counts, `verdicts` what those add up to, and `publishing` writes that into concepts. `screens` serves the pages.
"""
