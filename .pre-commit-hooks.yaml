- id: termloom-lint
  name: Check terminology
  description: Checks translations and source text against a glossary. Its args are the glossary, and the files or folders.
  entry: termloom lint
  language: python
  # A changed glossary or source string bears on files that did not change, so the args name all of them.
  pass_filenames: false
  files: '(?i)\.(po|pot|\w*xliff|xlf|tmx|json|arb|xml|properties|ftl|resx|xcstrings|ts|md|rst|html|txt|tbx|csv|tsv|xlsx)$'
