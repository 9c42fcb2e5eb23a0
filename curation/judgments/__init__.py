"""The core that every decision goes through. It imports no feature package.

A request reads what stands once, applies pure rules, and writes the difference.

On members of sets and on word pairs: `ledger` and `cases` read, `standing`, `rulings` and `verdicts` are the rules, and
`recording`, `undoing`, `settling` and `publishing` write. `replies` and `screens` serve the pages.

On terms and translations: `term_cases` and `term_plans` read, `term_standing` and `term_rules` are the rules, and
`term_decisions` and `term_settling` write. `term_states` serves the pages.
"""
