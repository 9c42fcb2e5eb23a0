"""Searching the corpus for any phrase, and proposing a pair from what is found."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from curation.judgments.term_decisions import decide_terms
from curation.judgments.term_states import term_states
from curation.models import CandidateSet
from curation.synonyms.seeds import propose_seed
from curation.terms.choices import Choice, completed
from lexicon.data.builds import open_build
from lexicon.models import LanguagePair, Role, User
from lexicon.termbase.spellings import checked_term
from lexicon.views.access import ProjectRequest, go_back, project_view
from lexicon.views.paging import page_of
from mlcore.corpus.concordance import Line
from mlcore.corpus.store import MAX_PHRASE_CHARACTERS
from mlcore.errors import InputError
from mlcore.records import Side, Span

SIDES: tuple[Side, Side] = ("source", "target")
LINES_A_PAGE = 25
TRANSLATIONS_SHOWN = 12
LONGEST_SUGGESTION = 60


class _Lines(Sequence[Line]):
    """The segments with a phrase and, if one is given, a translation of it. Only a page of them is ever read."""

    def __init__(
        self, search: Callable[..., tuple[int, list[Line]]], phrase: str, side: Side, translation: str
    ) -> None:
        self.search = partial(search, phrase, side, translation=translation)
        self.size = self.search(limit=0)[0]

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, page: Any) -> Any:
        return self.search(limit=page.stop - page.start, offset=page.start)[1]


def _stretch(text: str, spans: Sequence[Span], *, whole: bool) -> str:
    """What to offer as a term: the first marked words or, for linked words that stand close, all of them."""
    if not spans:
        return ""
    start, end = spans[0]
    for later_start, later_end in spans[1:] if whole else ():
        if later_start - end <= 4 and later_end - start <= LONGEST_SUGGESTION:
            end = later_end
    return text[start:end]


@project_view(Role.ANNOTATOR)
def concordance(request: ProjectRequest) -> HttpResponse:
    build = open_build(request.pair)
    phrase, translation = (" ".join(request.GET.get(name, "").split()) for name in ("q", "translation"))
    context: dict[str, Any] = {"phrase": phrase, "translation": translation, "has_corpus": build and build.concordance}
    if max(len(phrase), len(translation)) > MAX_PHRASE_CHARACTERS:
        raise InputError(f"A phrase can have {MAX_PHRASE_CHARACTERS} characters at most.")
    if build and build.concordance and phrase:
        corpus, in_words = build.concordance, "in_words" in request.GET
        if not in_words:
            found = {side: _Lines(corpus.search, phrase, side, translation) for side in SIDES}
            in_words = not any(found.values())
        if in_words:
            found = {side: _Lines(corpus.search_characters, phrase, side, translation) for side in SIDES}
        side = max(SIDES, key=lambda each: (each == request.GET.get("side"), len(found[each])))
        page = page_of(request, found[side], LINES_A_PAGE)
        pairs = build.graph.translations(phrase, side, TRANSLATIONS_SHOWN)
        context |= {
            "side": side,
            "in_words": in_words,
            "other_side": "target" if side == "source" else "source",
            "counts": {each: len(lines) for each, lines in found.items()},
            "translations": [(pair.target if side == "source" else pair.source, pair.frequency) for pair in pairs],
            "given": dict.fromkeys(SIDES, translation) | {side: phrase},
            "page": page,
            "rows": [
                (
                    line,
                    _stretch(line.source, line.source_spans, whole=side != "source"),
                    _stretch(line.target, line.target_spans, whole=side != "target"),
                )
                for line in page
            ],
        }
    return render(request, "termbase/concordance.html", context)


def _propose(pair: LanguagePair, source: str, target: str) -> tuple[str, str]:
    """What became of the pair, and where to see it."""
    project, found = pair.project, propose_seed(pair, source, target)
    if found.state == CandidateSet.State.PROPOSED:
        return "is now first of the proposed seeds", f"{reverse('seeds', args=[project.slug])}?set={found.pk}"
    news = "was discarded as a seed" if found.state == CandidateSet.State.DISCARDED else "has a set already"
    if found.seed_item.pair_key != pair.pair_key(source, target):
        news = f"is already in the set of “{found}”"
    return news, reverse("set", args=[project.slug, found.pk])


def _keep(pair: LanguagePair, user: User, source: str, target: str) -> tuple[str, str]:
    """A translation that is kept already stays as it is, since the person cannot see here what they would replace."""
    project, code = pair.project, pair.target
    given = Choice(source, "keep", source, {code: checked_term(target)}, selected=("source", code))
    (choice,), news = completed(project, project.languages_of(user), [given]), "is in the term base"
    earlier = next(iter(term_states(project, user, languages=[code], texts=[choice.spelling or choice.term])), None)
    if earlier and earlier.state == "kept" and code in earlier.translations:
        news = f"was not added: the term is kept already, as “{earlier.source} / {earlier.translations[code]}”"
    elif refusals := decide_terms(project, user, [choice]).refusals:
        raise InputError(refusals[0])
    elif (kept := (choice.source, choice.translations[code].text)) != (source, target):
        news += f", as “{' / '.join(kept)}”"
    query = urlencode({"state": "kept", "q": choice.spelling or choice.term})
    return news, f"{reverse('terms', args=[project.slug])}?{query}"


@project_view(Role.ANNOTATOR, "POST")
def propose_pair(request: ProjectRequest) -> HttpResponse:
    pair, source, target = request.pair, request.POST.get("source", ""), request.POST.get("target", "")
    is_kept = "keep" in request.POST
    news, address = _keep(pair, request.user, source, target) if is_kept else _propose(pair, source, target)
    messages.success(request, format_html('“{} / {}” {}. <a href="{}">Open it</a>', source, target, news, address))
    return go_back(request)
