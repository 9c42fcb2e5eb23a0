"""Small, loosely aligned memories cut from a large corpus, with sets that are labelled from the large one's sets.

A model that has seen only large corpora trusts a translation that makes up a tenth of a term's uses. In a small memory
that is one sentence, and often a slip of the aligner. A member is a synonym if it was labelled so, or else if both its
terms are inflections of terms that were.
"""

import gzip
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlcore.build import BuildPlan, BuildSettings, CorpusInput, run_build
from mlcore.corpus.segments import write_segments
from mlcore.records import Candidate, Segment
from mlcore.synonyms.examples import Example, prepare
from mlcore.synonyms.sets import CandidateSet, Evidence, JudgedSet
from mlcore.synonyms.terms import TermFacts, term_facts
from mlcore.synonyms.walk import walk

MEMORIES, SEGMENTS, SEEDS, FEWEST_USES, MOST_USES = 4, 2000, 45, 5, 60
SHORTEST_SEGMENT, LONGEST_SEGMENT = 50, 300
LOOSE_SHARE = 0.2
"""Of the segments, whose target loses a half and gains half of another, as in text that was aligned by machine."""
EVERY_EDGE = BuildSettings(min_frequency=1, edge_share=0, max_members=60)
Pair = tuple[str, str]


def read_pairs(path: Path) -> list[Pair]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [(source, target) for source, target in (line.rstrip("\n").split("\t") for line in file)]


def synonyms_of(judged: JudgedSet) -> list[Candidate]:
    return [member for at, member in enumerate(judged.candidates.members) if judged.labels.get(at, True)]


def sample(corpus: Sequence[Pair], sets: Sequence[JudgedSet], generator: random.Random) -> list[Segment]:
    chosen: list[Pair] = []
    shuffled = [(source.lower(), (source, target)) for source, target in generator.sample(corpus, len(corpus))]
    for judged in sets:
        terms = {member.source.lower() for member in synonyms_of(judged)}
        wanted = len(chosen) + round(FEWEST_USES * (MOST_USES / FEWEST_USES) ** generator.random())
        for text, pair in shuffled:
            if any(map(text.__contains__, terms)):
                chosen.append(pair)
                if len(chosen) == wanted:
                    break
    chosen += generator.sample(corpus, max(SEGMENTS - len(chosen), 0))

    def loosened(target: str) -> str:
        own, foreign = target.split(), generator.choice(chosen)[1].split()
        first, second = generator.sample([own, foreign], 2)
        return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])

    return [Segment(s, loosened(t) if generator.random() < LOOSE_SHARE else t) for s, t in dict.fromkeys(chosen)]


def relabelled(judged: JudgedSet, evidence: Evidence) -> JudgedSet | None:
    """The set that the small memory gives for the same seed, if it has the seed."""
    assert evidence.build
    source, target = term_facts(evidence)

    def keys(member: Candidate) -> Pair:
        return source.key(member.source), target.key(member.target)

    def word(facts: TermFacts, term: str) -> Pair:
        return facts.variant(facts.key(term)), facts.ending(facts.key(term))

    seed, synonyms = judged.candidates.members[judged.candidates.seed], synonyms_of(judged)
    known = {keys(judged.candidates.members[at]): label for at, label in judged.labels.items()}
    sources, targets = {word(source, m.source) for m in synonyms}, {word(target, m.target) for m in synonyms}
    members = walk(evidence.build, seed.source)
    position = next((at for at, member in enumerate(members) if keys(member) == keys(seed)), None)
    if position is None or len(members) == 1:
        return None
    labels = {
        at: known.get(keys(member), word(source, member.source) in sources and word(target, member.target) in targets)
        for at, member in enumerate(members)
    }
    return JudgedSet(CandidateSet(members, position), labels, name=judged.name)


def small_examples(
    sets: Sequence[JudgedSet], languages: Pair, corpus_file: Path, dictionary_file: Path, folder: Path
) -> Iterator[Example]:
    """The memories are built in `folder`."""
    corpus = [pair for pair in read_pairs(corpus_file) if SHORTEST_SEGMENT <= len(pair[1]) <= LONGEST_SEGMENT]
    dictionary, shares = read_pairs(dictionary_file), max(1, round(len(sets) / SEEDS))
    for number in range(MEMORIES):
        own = sets[number % shares :: shares]
        place = folder / f"{'-'.join(languages)}-{number}"
        table, entries = place.with_suffix(".corpus"), place.with_suffix(".dictionary")
        segments = sample(corpus, own, random.Random(number))
        words = {word for segment in segments for word in re.findall(r"\w+", segment.target.lower())}
        write_segments(segments, table)
        write_segments((Segment(*entry) for entry in dictionary if words.issuperset(entry[1].lower().split())), entries)
        # The dictionary would guide the aligner too, so every other memory goes without.
        plan = BuildPlan(*languages, EVERY_EDGE, [CorpusInput(1, table)], dictionaries=[entries] if number % 2 else [])
        build = run_build(place, plan)
        evidence = Evidence(build.source, build.target, build)
        yield from prepare([small for judged in own if (small := relabelled(judged, evidence))], evidence)
