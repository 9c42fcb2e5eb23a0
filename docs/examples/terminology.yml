# Save this as .github/workflows/terminology.yml, and put in the names of your glossary and your folders.
name: Terminology
on: pull_request
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    env:
      TERMLOOM_CACHE: /tmp/termloom-cache
    steps:
      - uses: actions/checkout@v4
      # Each language's word lists are prepared once, which takes a few seconds.
      - uses: actions/cache@v4
        with:
          path: /tmp/termloom-cache
          key: termloom-${{ vars.TERMLOOM_PACKAGE }}
      # The variable says where Termloom is, as in git+https://example.org/termloom.git or the address of a wheel.
      - run: pipx install "$TERMLOOM_PACKAGE"
        env:
          TERMLOOM_PACKAGE: ${{ vars.TERMLOOM_PACKAGE }}
      - run: termloom lint glossary.csv locales docs --format github --baseline terminology-baseline.csv
