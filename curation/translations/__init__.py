"""Filling each concept's languages from the memory.

`search` keeps what the builds suggest for the term base's source terms, `grid` sets that against the term base, and
`accepting` turns cells into decisions.
"""
