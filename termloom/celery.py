import os

from celery import Celery
from django.conf import settings
from filelock import FileLock

from lexicon.jobs.kinds import HEAVY, QUICK

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")

app = Celery("termloom")
app.config_from_object("django.conf:settings", namespace="CELERY")


def declare_queues() -> None:
    """The embedded broker creates its tables on first use, which workers starting together would race to do."""
    if not settings.REDIS_URL:
        with FileLock(settings.TERMLOOM_HOME / "tmp" / "queues.lock"), app.connection_for_write() as broker:
            for queue in (QUICK, HEAVY):
                broker.default_channel.queue_declare(queue)
