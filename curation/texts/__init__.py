"""A text that is still to be translated: its terms, and what the term base and the memory have for each.

It never joins the memory. `text` reads it, `jobs` keeps it, `terms` sets it against the term base, and `listing`
groups its terms for the Terms screen's table.
"""
