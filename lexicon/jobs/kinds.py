from typing import NamedTuple

TASK_NAME = "termloom.run_job"

# Each queue has worker processes of its own, so a long build never holds up a small job.
QUICK = "quick"
HEAVY = "heavy"


class JobKind(NamedTuple):
    title: str
    handler: str
    """The path of a function `(job, progress) -> dict | None`. Running it twice must be harmless."""
    queue: str
    exclusive: bool = False
    """Whether a project's jobs of this kind must run one at a time."""
    afterwards: str = ""
    """The path of a function `(job)`, called in the transaction that ends the job, however it ends."""
