"""The job that induces a project's word pairs, and the choice of how many of them to validate."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any
from uuid import uuid4

import numpy as np
from django.db import transaction
from django.utils import timezone

from curation.models import WordPairList
from curation.word_pairs.ranked import RankedLexicon, check_filter_names, heads_of, require_selection
from lexicon.data.builds import build_is_due
from lexicon.data.document_maps import dictionary_pairs, mapped_texts
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, LanguagePair, Reading, Resource, User
from lexicon.models.terms import MAX_TERM_LENGTH
from mlcore.bitext import InducedLexicon, filters, induce, specificity
from mlcore.corpus.segments import read_segments
from mlcore.errors import InputError
from mlcore.languages import Language
from mlcore.progress import Progress, part_of
from mlcore.records import Segment

Kind = Resource.Kind
INDUCED_FROM = (Kind.DOCUMENTS, Kind.CORPUS)
FILTERED_WITH = (Kind.DICTIONARY, Kind.GENERAL_CORPUS)
HIGHEST_PLATEAU = 1000


def _inputs(pair: LanguagePair) -> list[Reading]:
    return list(pair.readings.ready(*INDUCED_FROM, *FILTERED_WITH))


def can_induce(pair: LanguagePair) -> bool:
    return pair.readings.ready(*INDUCED_FROM).exists()


def _require_text(pair: LanguagePair) -> None:
    if not can_induce(pair):
        raise InputError(f"“{pair.project}” has no text to induce word pairs from. Import documents or a corpus first.")


def start_induction(pair: LanguagePair, user: User) -> Job:
    """Queue the induction and, since validation takes its example sentences from the build, a build if one is due."""
    _require_text(pair)
    job = enqueue(pair, "induce", user=user)
    if build_is_due(pair) and not pair.jobs.unfinished().filter(kind="build").exists():
        enqueue(pair, "build", user=user)
    return job


def is_out_of_date(settings: WordPairList) -> bool:
    return settings.resources != [reading.resource_id for reading in _inputs(settings.pair)]


def _segments(readings: Iterable[Reading], kind: str) -> Iterator[Segment]:
    for reading in readings:
        if reading.resource.kind == kind:
            yield from read_segments(reading.table)


def _can_be_a_term(language: Language, word: str) -> bool:
    """A long address or twice-escaped markup could not be stored under its own key, so its answer would never count."""
    return len(word) <= MAX_TERM_LENGTH and (word.isalpha() or ("\0" not in word and language.key(word) == word))


def _ranked(pair: LanguagePair, readings: list[Reading], progress: Progress) -> RankedLexicon:
    languages = pair.language("source"), pair.language("target")
    kinds = {reading.resource.kind for reading in readings}
    share = 0.6 if Kind.GENERAL_CORPUS in kinds else 0.95
    bitexts = (text for each in readings if each.resource.kind == Kind.DOCUMENTS for text in mapped_texts(each))
    lexicon = induce(bitexts, _segments(readings, Kind.CORPUS), *languages, progress=part_of(progress, 0, share))
    entries = [entry for entry in lexicon.entries if all(map(_can_be_a_term, languages, entry[:2]))]
    lexicon = replace(lexicon, entries=entries)
    flags = {"identical": filters.identical(entries), "function-words": filters.function_words(entries, *languages)}
    general: InducedLexicon | None = None
    if Kind.GENERAL_CORPUS in kinds:
        everyday = _segments(readings, Kind.GENERAL_CORPUS)
        general = induce([], everyday, *languages, progress=part_of(progress, share, 0.95))
        flags["general-corpus"] = filters.in_general_corpus(entries, general)
    progress("Ranking the word pairs", 0.95)
    if Kind.DICTIONARY in kinds:
        listed = {pair.pair_key(*texts) for texts in dictionary_pairs(pair)}
        flags["dictionary"] = filters.in_dictionary(entries, lambda *keys: keys in listed, *languages)
    scores = specificity(lexicon, *languages, general=general, listed=flags.get("dictionary"))
    hidden_by = {name: np.array(each, bool) for name, each in flags.items()}
    return RankedLexicon(lexicon, np.array(scores), hidden_by, heads_of(entries, *languages))


def run_induction(job: Job, progress: Progress) -> dict[str, Any]:
    """Judgments hang on the words, not on an induction, so they all stay. A failure leaves the last list serving."""
    pair = job.language_pair
    _require_text(pair)
    readings = _inputs(pair)
    ranked = _ranked(pair, readings, progress)
    progress("Storing", 1)
    new = WordPairList(pair=pair, uid=uuid4())
    ranked.save(new.folder)
    # A request that began on the previous list may still have to read it, and other languages' lists lie beside it.
    lists = WordPairList.objects.filter(pair__project=job.project)
    kept = {uid.hex for uid in [new.uid, *lists.values_list("uid", flat=True)]}
    facts = {"uid": new.uid, "resources": [each.resource_id for each in readings], "induced_at": timezone.now()}
    with transaction.atomic():
        WordPairList.objects.update_or_create(pair=pair, defaults=facts)
        pair.word_pair_claims.update(position=0)
    for folder in new.folder.parent.iterdir():
        if folder.name not in kept:
            shutil.rmtree(folder, ignore_errors=True)
    return {"word_pairs": len(ranked.lexicon.entries), "rounds": ranked.lexicon.rounds}


def check_cut_off(plateau: int, recall: float | None) -> None:
    if not 0 <= plateau <= HIGHEST_PLATEAU:
        raise InputError(f"The plateau must be from 0 to {HIGHEST_PLATEAU:,}.")
    if recall is not None and not 0 < recall <= 1:
        raise InputError("The recall must be a share of the words: above 0 and at most 1, which is 100%.")


@transaction.atomic
def choose_word_pairs(pair: LanguagePair, *, plateau: int, recall: float | None, filter_names: Collection[str]) -> None:
    """Set the cut-off and the filters. Nothing is deleted, so any choice can be taken back."""
    check_cut_off(plateau, recall)
    check_filter_names(filter_names)
    settings = require_selection(pair).settings
    settings.plateau, settings.recall, settings.filters = plateau, recall, sorted(set(filter_names))
    settings.save(update_fields=["plateau", "recall", "filters"])
    pair.word_pair_claims.update(position=0)
