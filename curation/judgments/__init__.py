"""The core that every decision goes through. It imports no feature package.

A request reads what stands once, applies pure rules, and writes the difference.

On members of sets and on word pairs: `ledger` and `cases` read, `standing`, `rulings` and `verdicts` are the rules, and
`recording`, `undoing`, `settling` and `publishing` write. `replies` and `screens` serve the pages.
"""
