import os

from celery import Celery
from celery.loaders.app import AppLoader
from django.conf import settings
from filelock import FileLock

from lexicon.jobs.kinds import HEAVY, QUICK

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")

# Celery's Django fix-up, and whatever it imports by name, would put the current folder on the import path.
app = Celery("termloom", loader=AppLoader, fixups=[])
app.config_from_object(settings, namespace="CELERY")


def declare_queues() -> None:
    """The embedded broker creates its tables on first use, which workers starting together would race to do."""
    if not settings.REDIS_URL:
        with FileLock(settings.TERMLOOM_HOME / "tmp" / "queues.lock"), app.connection_for_write() as broker:
            for queue in (QUICK, HEAVY):
                broker.default_channel.queue_declare(queue)
