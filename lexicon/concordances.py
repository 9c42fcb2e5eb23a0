from lexicon.builds import open_build
from lexicon.models import Project
from mlcore.corpus.concordance import Line

LINES_SHOWN = 10


def lines_for(project: Project, source: str, target: str, limit: int = LINES_SHOWN) -> list[Line]:
    """The best segments that hold both terms; none where the project has no corpus."""
    build = open_build(project)
    return build.concordance.lines(source, target, limit) if build and build.concordance else []
