from django.db import models

from lexicon.models import Concept, LanguagePair, Project, Term, User
from mlcore.errors import InputError


class Verdict(models.TextChoices):
    PENDING = "pending"
    YES = "yes"
    NO = "no"
    DISPUTED = "disputed"


class CandidateSetQuerySet(models.QuerySet["CandidateSet"]):
    def active(self) -> "CandidateSetQuerySet":
        return self.filter(state=CandidateSet.State.ACTIVE)

    def to_review(self) -> "CandidateSetQuerySet":
        """Nobody is asked about a concept that a reviewer has deleted."""
        return self.active().exclude(concept__deleted=True).exclude(concept__merged_into__deleted=True)

    def with_seed(self) -> "CandidateSetQuerySet":
        return self.select_related("seed__source", "seed__target")

    def seeded_by(self, pair: LanguagePair, source: str, target: str) -> "CandidateSetQuerySet":
        return self.filter(seed__in=Item.objects.matching(pair, source, target)).order_by("pk")


class CandidateSet(models.Model):
    class State(models.TextChoices):
        PROPOSED = "proposed"
        ACTIVE = "active"
        DISCARDED = "discarded"
        MERGED = "merged"

    class Origin(models.TextChoices):
        PROPOSED = "proposed"
        TYPED = "typed"
        QUEUED = "queued"
        IMPORTED = "imported"
        GLOSSARY = "glossary"

    project = models.ForeignKey(Project, models.CASCADE, related_name="sets")
    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="sets", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.PROPOSED)
    # Empty only inside the transaction that creates the set and its members.
    seed = models.ForeignKey("Item", models.RESTRICT, null=True, related_name="seeded")
    usefulness = models.FloatField(default=0)
    revision = models.PositiveIntegerField(default=0, help_text="Rises when the members or the seed change.")
    is_full = models.BooleanField(default=False, help_text="Derived: as many have finished it as it needs.")
    concept = models.ForeignKey(Concept, models.PROTECT, null=True, blank=True, related_name="sets")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="merged")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CandidateSetQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["pair", "state", "is_full", "-usefulness", "id"])]

    def __str__(self) -> str:
        return str(self.seed)

    @property
    def seed_item(self) -> "Item":
        if self.seed is None:
            raise ValueError("The set has no members yet.")
        return self.seed

    def note_change(self) -> None:
        """Mark the stored scores as out of date."""
        CandidateSet.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1)
        self.refresh_from_db(fields=["revision"])

    def for_judging(self) -> "CandidateSet":
        """A set that was merged or discarded meanwhile still takes the answer that is on someone's screen."""
        if self.state == CandidateSet.State.PROPOSED:
            raise InputError(f"“{self}” is only a proposal. Keep it first.")
        return self


class ItemQuerySet(models.QuerySet["Item"]):
    def with_terms(self) -> "ItemQuerySet":
        return self.select_related("source", "target")

    def withdrawn(self) -> "ItemQuerySet":
        """Pairs that only a person's typing put in a set, and that they took back. Their rows stay for the record."""
        return self.filter(rank=None, frequency=None, rows__isnull=False, answers=None, seeded=None)

    def matching(self, pair: LanguagePair, source: str, target: str) -> "ItemQuerySet":
        source_key, target_key = pair.pair_key(source, target)
        sources = pair.project.terms.filter(language=pair.source, key=source_key)
        return self.filter(source__in=sources, target__language=pair.target, target__key=target_key).order_by("pk")


class Item(models.Model):
    """A term pair that people judge: a member of a candidate set or, with no set, a word pair.

    It keeps the figures that it was found with, so it can be shown and learnt from when a later build lacks it.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="items", db_index=False)
    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="items", db_index=False)
    candidate_set = models.ForeignKey(CandidateSet, models.CASCADE, null=True, blank=True, related_name="members")
    source = models.ForeignKey(Term, models.PROTECT, related_name="source_items")
    target = models.ForeignKey(Term, models.PROTECT, related_name="target_items")
    frequency = models.PositiveIntegerField(null=True, blank=True)
    forward_probability = models.FloatField(null=True, blank=True)
    backward_probability = models.FloatField(null=True, blank=True)
    step = models.PositiveSmallIntegerField(null=True, blank=True)
    rank = models.PositiveIntegerField(null=True, blank=True, help_text="Its place in the set's latest walk.")
    parent_rank = models.PositiveIntegerField(null=True, blank=True)
    verdict = models.CharField(max_length=10, choices=Verdict, default=Verdict.PENDING)
    outcome = models.JSONField(default=dict, blank=True, help_text="The labels and corrections behind the verdict.")
    concept = models.ForeignKey(Concept, models.PROTECT, null=True, blank=True, related_name="word_pairs")
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="twins")
    merged_at = models.DateTimeField(null=True, blank=True)

    objects = ItemQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project", "verdict"]), models.Index(fields=["pair", "verdict"])]
        constraints = [
            models.UniqueConstraint(
                fields=["source", "target"], condition=models.Q(candidate_set=None), name="one_item_for_a_word_pair"
            )
        ]

    def __str__(self) -> str:
        return f"{self.source} / {self.target}"

    @property
    def pair_key(self) -> tuple[str, str]:
        return self.source.key, self.target.key


class SeedDecision(models.Model):
    """What a person decided about a set. Never updated; undoing adds a row."""

    class Action(models.TextChoices):
        KEEP = "keep"
        DISCARD = "discard"
        MERGE = "merge"
        UNMERGE = "unmerge"
        UNDO = "undo"

    candidate_set = models.ForeignKey(CandidateSet, models.PROTECT, related_name="decisions")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    previous_state = models.CharField(max_length=10, choices=CandidateSet.State)
    previous_seed = models.ForeignKey(Item, models.PROTECT, related_name="former_seed_of")
    undoes = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="undone_by")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.action} {self.candidate_set}"
