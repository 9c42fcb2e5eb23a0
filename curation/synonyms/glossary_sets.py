"""Proposing, as sets, the synonyms that imported concepts lack."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef

from curation.judgments.locks import lock_set
from curation.models import CandidateSet
from curation.synonyms.members import create_set, walk_from, with_build_figures
from lexicon.data.builds import require_build
from lexicon.database.batches import batches
from lexicon.formats.glossaries.concepts import by_preference
from lexicon.formats.records import ConceptRecord
from lexicon.models import Concept, ConceptTerm, Job, LanguagePair, Origin
from lexicon.termbase.glossary_entries import texts_of
from lexicon.termbase.records import concepts_with_records
from mlcore.build import Build
from mlcore.progress import Progress, part_of
from mlcore.records import Candidate

State = CandidateSet.State
TERMS_TRIED = 8


def _seed_of(pair: LanguagePair, build: Build, record: ConceptRecord) -> tuple[int, str, str] | None:
    """How often the corpus uses the source term, and the concept's pair that it has most often."""
    sources, targets = (by_preference(record.terms(code))[:TERMS_TRIED] for code in (pair.source, pair.target))
    known = [term.text for term in sources if build.graph.translations(term.text, limit=1)]
    if not known or not targets:
        return None

    def frequency(texts: tuple[str, str]) -> int:
        found = build.graph.pair(*texts)
        return found.frequency + 1 if found else 0

    source, target = max(((source, target.text) for source in known for target in targets), key=frequency)
    return build.graph.term_frequency(source), source, target


def _candidates(pair: LanguagePair, progress: Progress) -> Iterator[tuple[int, str, str, Concept, ConceptRecord]]:
    imported = ConceptTerm.objects.filter(concept=OuterRef("pk"), origin=Origin.IMPORTED, removed=False)
    waiting = (
        pair.project.concepts.listed()
        .filter(Exists(imported))
        .exclude(sets__pair=pair)
        .exclude(merged__sets__pair=pair)
    )
    build, ids, done = require_build(pair), list(waiting.order_by("pk").values_list("pk", flat=True)), 0
    for batch in batches(ids):
        progress("Looking for the glossary's terms", done / len(ids))
        done += len(batch)
        for concept, record in concepts_with_records(pair.project, only=batch, proposed=True):
            if seed := _seed_of(pair, build, record):
                yield *seed, concept, record


def _adds_a_term(pair: LanguagePair, record: ConceptRecord, walked: list[Candidate]) -> bool:
    sources = set(map(pair.language("source").key, texts_of(record.terms(pair.source))))
    targets = set(map(pair.language("target").key, texts_of(record.terms(pair.target))))
    keys = (pair.pair_key(member.source, member.target) for member in walked)
    return any(source not in sources or target not in targets for source, target in keys)


@transaction.atomic
def _propose(pair: LanguagePair, concept: Concept, seed: Candidate, walked: list[Candidate], usefulness: float) -> bool:
    """An open proposal of the same seed is taken over. A seed that people have decided on is not asked again."""
    # The lock keeps two runs from both proposing a set.
    Concept.objects.select_for_update(no_key=True).get(pk=concept.pk)
    if concept.sets.filter(pair=pair).exists():
        return False
    origin = CandidateSet.Origin.GLOSSARY
    candidate_set = pair.sets.seeded_by(pair, seed.source, seed.target).first()
    if candidate_set:
        lock_set(candidate_set)
        if candidate_set.state != State.PROPOSED or candidate_set.concept_id:
            return False
    else:
        candidate_set = create_set(pair, seed, walked, origin=origin)
    pair.sets.filter(pk=candidate_set.pk).update(origin=origin, concept=concept, usefulness=usefulness)
    return True


def propose_for_glossaries(pair: LanguagePair, progress: Progress) -> int:
    """The most used terms first, ahead of other proposals, and no more open at once than a build proposes."""
    open_sets = pair.sets.filter(state=State.PROPOSED)
    room = require_build(pair).settings.max_proposals - open_sets.filter(origin=CandidateSet.Origin.GLOSSARY).count()
    if room <= 0:
        return 0
    top = open_sets.filter(origin=CandidateSet.Origin.PROPOSED).aggregate(top=Max("usefulness"))["top"] or 0
    ranked = sorted(_candidates(pair, part_of(progress, 0, 0.3)), key=lambda candidate: -candidate[0])
    proposed = 0
    for done, (uses, source, target, concept, record) in enumerate(ranked):
        if proposed == room:
            break
        progress("Proposing synonyms for the glossary", 0.3 + 0.7 * max(proposed / room, done / len(ranked)))
        walked = walk_from(pair, source)
        if _adds_a_term(pair, record, walked):
            seed = with_build_figures(pair, source, target)
            proposed += _propose(pair, concept, seed, walked, top + 1 - 1 / (uses + 2))
    return proposed


def run_proposals(job: Job, progress: Progress) -> dict[str, Any]:
    return {"proposals": propose_for_glossaries(job.language_pair, progress)}
