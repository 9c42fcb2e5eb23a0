"""People who go on judging through every fault, and the check of what was stored against what they were told."""

import random
import threading
import time
from collections import Counter

from benchmarks.support.load_client import NO_REPLY, Answer, answer_to
from benchmarks.support.load_site import signed_in

# isort: split
from django.urls import reverse

from curation.models import JudgedItem
from lexicon.models import Project, User

PAUSE_SECONDS = 0.3
SENT_TWICE_SHARE = 0.1


class Judge(threading.Thread):
    """Answers on members chosen at random, and sends an answer again until the server confirms it."""

    def __init__(self, project: Project, user: User, port: int) -> None:
        super().__init__(daemon=True)
        self.user, self.browser, self.rng = user, signed_in(port, user), random.Random(user.pk)
        members = project.items.filter(candidate_set__state="active", seeded=None).values_list("candidate_set", "pk")
        self.pages = [f"{reverse('review-set', args=[project.slug, set_id])}?item={pk}" for set_id, pk in members]
        self.acknowledged: list[Answer] = []
        self.refusals: Counter[int | None] = Counter()
        """By status; None where no reply came."""
        self.screens_without_sentences = 0
        self.is_answering, self.stopping = threading.Event(), threading.Event()

    def _insist(self, path: str, fields: list[tuple[str, str]] | None = None) -> str:
        while True:
            try:
                status, text, _ = self.browser.send(path, fields, htmx=True)
            except NO_REPLY:
                status = None
            if status == 200:
                return text
            self.refusals[status] += 1
            time.sleep(PAUSE_SECONDS)

    def run(self) -> None:
        screen = ""
        while not self.stopping.wait(self.rng.uniform(0, 2 * PAUSE_SECONDS)):
            if not (answer := answer_to(screen, self.rng)):
                screen = self._insist(self.rng.choice(self.pages))
                continue
            self.screens_without_sentences += '<ol class="concordance">' not in screen
            self.is_answering.set()
            for _ in range(2 if self.rng.random() < SENT_TWICE_SHARE else 1):
                screen = self._insist(*answer)
            self.is_answering.clear()
            self.acknowledged.append(answer)

    def audit(self) -> Counter[str]:
        """Once stopped: how the database differs from the answers that were confirmed."""
        told = [
            (answer.values("key")[0], int(item), answer.values("answer")[0])
            for answer in self.acknowledged
            for item in answer.values("item")
        ]
        rows = JudgedItem.objects.filter(judgment__user=self.user).values_list("judgment__key", "item", "answer")
        stored, latest = Counter(rows), {item: word for _, item, word in told}
        standing = dict(self.user.answers.values_list("item", "answer"))
        return Counter(
            {
                "answers lost": (Counter(told) - stored).total(),
                "answers doubled": (stored - Counter(told)).total(),
                "judgments without rows": self.user.judgments.filter(rows=None).count(),
                "standing answers wrong": len(latest.items() ^ standing.items()),
                "questions without sentences": self.screens_without_sentences,
                "replies with an unexplained error": sum(
                    count for status, count in self.refusals.items() if status not in (None, 503, 507)
                ),
            }
        )
