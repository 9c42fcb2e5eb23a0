"""Deciding on term candidates.

`listing` says what is offered, `deciding` appends decisions, and `settling` makes concepts of those that stand.
`seeding` later gives a kept term a set, if it may have synonyms.
"""
