from pathlib import Path

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from curation.models.sets import Item
from lexicon.models import LanguagePair, User


def default_filters() -> list[str]:
    # The general corpus is left out: it also hides the domain's words that happen to be common.
    return ["dictionary", "identical", "function-words"]


class WordPairList(models.Model):
    """Which induced lexicon a language pair has, and how much of it goes to validation. The pairs stay in files."""

    pair = models.OneToOneField(LanguagePair, models.CASCADE, primary_key=True, related_name="word_pair_list")
    uid = models.UUIDField(help_text="Names the folder; each induction has a new one.")
    resources = models.JSONField(default=list, help_text="Those that it was induced from and filtered with.")
    induced_at = models.DateTimeField(default=timezone.now)
    plateau = models.PositiveSmallIntegerField(default=3)
    recall = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="If given, it sets the cut-off instead of the plateau.",
    )
    filters = models.JSONField(default=default_filters, blank=True)

    def __str__(self) -> str:
        return f"Word pairs of {self.pair}"

    @property
    def folder(self) -> Path:
        return self.pair.project.folder / "word-pairs" / self.uid.hex


class WordPairClaim(models.Model):
    """The word pair that a person was last handed, which for a while is handed to nobody else."""

    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="word_pair_claims", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, related_name="claims")
    position = models.PositiveIntegerField(
        null=True, help_text="Where in the list the search for their next pair starts. Empty means at this one."
    )
    claimed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "user"], name="one_word_pair_at_a_time")]

    def __str__(self) -> str:
        return f"{self.user} on {self.item}"
