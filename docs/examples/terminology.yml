# Save this as .github/workflows/terminology.yml, and put in the names of your glossary and your folders.
name: Terminology
on: pull_request
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # The variable says where Termloom is, as in git+https://example.org/termloom.git or the address of a wheel.
      - run: pipx install "$TERMLOOM_PACKAGE"
        env:
          TERMLOOM_PACKAGE: ${{ vars.TERMLOOM_PACKAGE }}
      - run: termloom lint glossary.csv locales docs --format github --baseline terminology-baseline.csv
