"""Choosing terms.

`listing` says what is offered, `evidence` what the memory shows of a term, and `choices` completes what a person says
before `curation.judgments` records it. `screens` is what Terms shares with New text and Translations.
`seeding` later gives a kept term a set, if it may have synonyms.
"""
