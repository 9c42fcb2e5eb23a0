from django.db import models
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from curation.models.judgments import Answer, AppendOnly, Judgment
from curation.models.sets import CandidateSet
from lexicon.models import ChangeSet, Concept, ConceptPair, LanguagePair, Project, User
from lexicon.models.terms import MAX_TERM_LENGTH

PUBLISHER = "kept:term:"
HOME = {"listed_in": "concept", "listed_as": "source__text"}


class TermItemQuerySet(models.QuerySet["TermItem"]):
    def with_home(self) -> "TermItemQuerySet":
        """Adds `listed_in` and `listed_as`."""
        name = Concat(models.Value(PUBLISHER), Cast(models.OuterRef("pk"), models.CharField()))
        own = ConceptPair.objects.filter(publisher=name, concept__listed=True).order_by("pk")
        own = own.filter(concept__terms__term=models.F("source"), concept__terms__removed=False)
        return self.annotate(**{name: own.values(field)[:1] for name, field in HOME.items()})

    def listed(self) -> "TermItemQuerySet":
        return self.with_home().filter(models.Q(listed_in__isnull=False))

    def located(self) -> "TermItemQuerySet":
        return self.with_home().select_related("standing", "concept__merged_into")


class TermItem(models.Model):
    """A source term that someone has decided on, or translated. Any build finds its entry again by `text`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="term_items", db_index=False)
    text = models.CharField(max_length=MAX_TERM_LENGTH)
    key = models.TextField(help_text="Derived: the same for the term's inflections and spellings.")
    standing = models.ForeignKey(
        "JudgedTerm", models.SET_NULL, null=True, blank=True, related_name="+", help_text="Derived: on the term itself."
    )
    concept = models.ForeignKey(Concept, models.SET_NULL, null=True, blank=True, related_name="+")

    # These two are read from the term base.
    listed_in: int | None = None
    """The concept that has it on the strength of its decisions."""
    listed_as: str | None = None

    objects = TermItemQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project", "key"])]

    def __str__(self) -> str:
        return self.text

    @property
    def publisher(self) -> str:
        """What the term base knows its pairs by."""
        return f"{PUBLISHER}{self.pk}"


class JudgedTerm(AppendOnly):
    """What a judgment says of a term or, with a language pair, of its translation."""

    judgment = models.ForeignKey(Judgment, models.PROTECT, related_name="terms")
    item = models.ForeignKey(TermItem, models.PROTECT, related_name="rows")
    pair = models.ForeignKey(LanguagePair, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    answer = models.CharField(max_length=6, choices=Answer)
    text = models.CharField(max_length=MAX_TERM_LENGTH, blank=True, help_text="As the person left it.")
    untranslated = models.BooleanField(default=False, help_text="The term is not to be translated.")
    frequency = models.PositiveIntegerField(null=True, blank=True)
    example = models.TextField(blank=True)
    source_example = models.TextField(blank=True, help_text="The other half of a translation's example.")
    definition = models.TextField(blank=True)
    change_set = models.ForeignKey(
        ChangeSet, models.PROTECT, null=True, blank=True, related_name="+", help_text="What it removed or restored."
    )

    class Meta:
        indexes = [models.Index(fields=["pair", "answer"], name="judged_terms_of_a_pair")]

    def __str__(self) -> str:
        return f"{self.text}: {self.answer}"


class KeptTranslation(models.Model):
    """A term's accepted translation, which is a seed in its language pair. Derived by `settle_terms`."""

    item = models.ForeignKey(TermItem, models.CASCADE, related_name="translations", db_index=False)
    pair = models.ForeignKey(LanguagePair, models.CASCADE, related_name="kept_translations")
    row = models.ForeignKey(JudgedTerm, models.CASCADE, related_name="+")
    candidate_set = models.ForeignKey(
        CandidateSet, models.SET_NULL, null=True, blank=True, related_name="kept_translations"
    )
    examined_in = models.PositiveBigIntegerField(default=0, help_text="The build last searched for its synonyms.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "pair"], name="one_kept_translation")]

    def __str__(self) -> str:
        return f"{self.item} / {self.row.text}"


class StopTerm(models.Model):
    """A source term that is never offered. A * in it stands for any characters."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="stop_terms", db_index=False)
    text = models.CharField(max_length=MAX_TERM_LENGTH)
    added_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "text"], name="stopped_once")]

    def __str__(self) -> str:
        return self.text
