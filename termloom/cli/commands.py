"""Every command, as `termloom --help` lists it. Only the module of the one in use is imported."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str
    summary: str
    needs_data_folder: bool = True
    """Those that work on nothing but the files that they are given never wait for Django to load."""


SECTIONS = {
    "Running Termloom": {
        "demo": Command("servers", "Build a sample project and open it in the browser."),
        "serve": Command("servers", "Run the web server."),
        "worker": Command("servers", "Run a worker for imports, builds and other long jobs."),
        "backup": Command("backups", "Save everything that cannot be made again in one file."),
        "restore": Command("backups", "Bring a backup back."),
        "token": Command("tokens", "Make, list and revoke tokens for the API."),
        "password-link": Command("teams", "Print a link with which someone chooses a new password."),
    },
    "Projects and their data": {
        "create": Command("projects", "Create a project."),
        "projects": Command("listings", "List the projects."),
        "configure": Command("projects", "Show or change a project's build settings."),
        "languages": Command("projects", "List, add, correct or retire a project's languages."),
        "fold": Command("fold", "Fold one project into another of the same source language."),
        "delete": Command("projects", "Delete a project for good."),
        "preview": Command("preview", "Show how a file would be read, storing nothing.", needs_data_folder=False),
        "import": Command("imports", "Add a memory, a glossary, documents or other data."),
        "resources": Command("listings", "List a project's files."),
        "remove": Command("projects", "Remove a file from a project."),
        "build": Command("builds", "Find the terms in a project's data."),
    },
    "Terms and the term base": {
        "terms": Command("terms", "Print the term candidates, best first."),
        "suggest": Command("translations", "Print the memory's translations for the term base's gaps."),
        "prepare": Command("texts", "Print the terms of a text that is still to be translated."),
        "export": Command("export", "Write the term base for another tool."),
        "snapshot": Command("snapshots", "Make, list and compare releases of the term base."),
        "check": Command("consistency", "Check translations against the term base."),
        "lint": Command("lint", "Check files against a glossary, with no project.", needs_data_folder=False),
        # It opens the data folder itself, and only if it is given no server.
        "mcp": Command("mcp", "Let an assistant use the term base.", needs_data_folder=False),
    },
    "Synonyms, word pairs and research": {
        "candidates": Command("synonyms", "Print the pairs that may be synonyms of a term."),
        "train": Command("synonyms", "Fit the synonym classifier to the project's verdicts."),
        "evaluate": Command("synonyms", "Measure the classifier as the paper does."),
        "score": Command("synonyms", "Add the classifier's probability to a file of pairs."),
        "simulate": Command("synonyms", "Replay guided review with a file's answers."),
        "map": Command("mapping", "Match a document with its translation.", needs_data_folder=False),
        "induce": Command("word_pairs", "Find word pairs in documents and memories."),
        "agreement": Command("teams", "Measure how far the annotators agree."),
        "record": Command("teams", "Export or import every judgment."),
    },
}
COMMANDS = {name: command for commands in SECTIONS.values() for name, command in commands.items()}
