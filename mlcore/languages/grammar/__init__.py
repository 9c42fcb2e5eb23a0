"""Rules of inflection and agreement, one module for each family of languages. Their words and endings are in `rows`."""
