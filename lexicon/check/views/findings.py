"""A report's findings, a card for each group, and what people do about them."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import pyarrow.compute as pc
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html

from lexicon.check import answers, jobs
from lexicon.check.findings import ANSWERED, COUNTED, OPEN, REPLACED, TITLES, Finding
from lexicon.check.report import IN_THE_FILE, Group, Rows, StoredReport
from lexicon.check.views.reports import heading, report_in_language, report_view
from lexicon.models import ConceptTerm, FindingComment, Job, Role
from lexicon.views.access import ProjectRequest, go_back, project_view, whole_number
from lexicon.views.paging import page_of
from mlcore.consistency.checking import DEPRECATED
from mlcore.consistency.prose import without_access_key
from mlcore.errors import InputError
from mlcore.languages import get_language

GROUPS_LISTED, SENTENCES_LISTED, SENTENCES_REPLACED, MOST_SENTENCES, FORMS_LISTED = 25, 3, 20, 50, 40
ORDERS = {"commonest": "Commonest first", "likeliest": "Likeliest errors first", "text": "In the text's order"}


class Card(NamedTuple):
    group: Group
    first: Finding
    lines: list[tuple[Finding, list[FindingComment]]]
    comments: list[FindingComment]
    words: str
    """Those used, in the form that is nearest to the dictionary's."""
    forms: list[tuple[str, int, str]]
    """Each with its count, and what is offered in its place."""
    can_be_admitted: bool
    is_proposed: bool
    is_term_dismissed: bool


def _cards(report: StoredReport, shown: Sequence[tuple[Group, Rows]]) -> list[Card]:
    """`shown` has each group with those of its findings whose sentences are listed."""
    pair, comments, cards = report.pair, answers.comments_on(report.pair), []
    waiting = ConceptTerm.objects.waiting(pair.project).filter(concept__in=[group.concept for group, _ in shown])
    proposed = list(waiting.values_list("concept", "term__language", "term__text"))
    every = iter(report.as_findings([row for _, rows in shown for row in rows]))
    listed = [[next(every) for _ in range(len(rows))] for _, rows in shown]
    rules = [findings[0].rule for findings in listed]
    dismissed = set(pair.dismissals.filter(fingerprint__in=rules).values_list("fingerprint", flat=True))
    for (group, _), findings in zip(shown, listed, strict=True):
        first, language = findings[0], get_language(findings[0].language)
        written = [without_access_key(each) for each in [form for form, _ in group.forms] or [first.used]]
        plainest = min(
            written, key=lambda form: (language.key(form) != language.base_form(form), len(form), not form.islower())
        )
        words = first.term if first.kind == DEPRECATED else plainest
        own = (text for concept, code, text in proposed if (concept, code) == (group.concept, first.language))
        forms = [] if first.in_source else group.forms[:FORMS_LISTED]
        cards.append(
            Card(
                group,
                first,
                [(each, comments.get(each.id, [])) for each in findings],
                comments.get(first.group, []),
                words,
                [(form, count, first.replacing(form) if first.expected else "") for form, count in forms],
                answers.can_be_admitted(first) and bool(words),
                bool(words) and language.entry_key(words) in map(language.entry_key, own),
                first.rule in dismissed,
            )
        )
    return cards


def _some(group: Group, most: int, state: str = "", ids: Collection[str] = ()) -> Rows:
    """Those with these ids, and then those in that state, in the group's order."""
    table = group.findings.table
    rows = list(zip(table["id"].to_pylist(), table["state"].to_pylist(), strict=True))
    chosen = sorted(range(len(rows)), key=lambda at: (rows[at][0] not in ids, rows[at][1] != state))[:most]
    return Rows(table.take(sorted(chosen)))


def _group(report: StoredReport, fingerprint: str) -> Group:
    if not (found := report.named(fingerprint)):
        raise InputError("This report does not have those findings. Open it anew from Check.")
    return report.group(report.named(found.table["group"][0].as_py()).table)


def _narrowed(request: ProjectRequest) -> dict[str, Any]:
    return {"concept": whole_number(request.GET.get("concept")), "text": request.GET.get("q", "")}


@report_view
def listing(request: ProjectRequest, job: Job, report: StoredReport) -> HttpResponse:
    about, tab, first = _narrowed(request), request.GET.get("kind", ""), whole_number(request.GET.get("from"))
    order = request.GET.get("order") or ("commonest" if job.subject else "likeliest")
    if tab not in ("", *TITLES, *ANSWERED) or order not in ORDERS:
        raise InputError("The report has no such part. Open it anew from Check.")
    context: dict[str, Any] = {"here": tab, "order": order, "orders": ORDERS, "only": report.concept(about["concept"])}
    if fingerprint := request.GET.get("group"):
        group = _group(report, fingerprint)
        page = page_of(request, range(len(group.findings)), MOST_SENTENCES)
        rows = Rows(group.findings.table[page.start_index() - 1 : page.end_index()])
        context |= {"page": page, "cards": _cards(report, [(group, rows)])}
    else:
        state, kinds = (tab, TITLES) if tab in ANSWERED else (OPEN, [tab] if tab else COUNTED)
        found = report.findings(kinds, (OPEN, *ANSWERED), **about)
        found = report.likeliest_first(found) if order == "likeliest" else found
        groups = report.groups(found, state, largest_first=order == "commonest")
        later = Rows(groups.table.filter(pc.field("rank") >= first), groups.complete)
        shown = later[:GROUPS_LISTED]
        context |= {
            "cards": _cards(report, [(group, _some(group, SENTENCES_LISTED, state)) for group in shown]),
            "earlier": len(groups) - len(later),
            "later": len(later) - len(shown),
            "next": shown[-1].rank + 1 if shown else 0,
        }
    return render(request, "consistency/findings.html", context | heading(request, job, report, **about))


def _count(number: int) -> str:
    return f"{number:,} segment{'s' * (number != 1)}"


def _admit(request: ProjectRequest, report: StoredReport, group: Group) -> str:
    words = request.POST.get("words", "")
    if not (change_set := answers.admit(report.pair, request.user, group.findings[0], group.concept, words)):
        return "The term base has these words already."
    said = "Proposed. The findings stay until it is approved." if request.project.needs_approval else "Admitted."
    address = reverse("change", args=[request.project.slug, change_set.pk])
    return format_html('{} <a href="{}">See the change or take it back</a>', said, address)


def _act(request: ProjectRequest, report: StoredReport, action: str, about: str) -> str:
    """Does it, and says what was done."""
    pair, user, form, group, found = report.pair, request.user, request.POST, _group(report, about), report.named(about)
    first, ids = found[0], found.table["id"].to_pylist()
    if action == "replace":
        count = answers.replace_words(
            pair, user, found, dict(zip(form.getlist("used"), form.getlist("new"), strict=False))
        )
        advice = " Read them: an article or an ending nearby may have to change too."
        return f"Replaced in {_count(count)}." + advice * bool(count)
    if action == "rewrite":
        if first.state not in IN_THE_FILE:
            raise InputError(f"This finding has just been {ANSWERED[first.state].lower()}. Reload the page.")
        answers.rewrite(report, user, first, form.get("translation", ""), form.get("seen", ""))
        return "Changed."
    if action == "admit":
        return _admit(request, report, group)
    if action == "comment":
        answers.comment(pair, about, user, form.get("comment", ""))
        return "The comment goes into the feedback for the translator."
    if action == "delete-comment":
        answers.delete_comment(pair, user, whole_number(form.get("comment")))
        return "The comment is deleted."
    if action in ("dismiss", "dismiss-term"):
        answers.dismiss(pair, [about if action == "dismiss" else first.rule], user)
        return "Dismissed, in this report and in later ones."
    if action == "reinstate":
        answers.reinstate(pair, [about, first.group, first.rule, *ids])
        return "Brought back."
    if action == "take-back":
        answers.take_back_replacements(pair, ids)
        return "The translator's words are back."
    raise InputError("That cannot be done with a finding. Reload the page.")


@project_view(Role.REVIEWER, "POST")
def answer(request: ProjectRequest, job_id: int) -> HttpResponse:
    """`action` is done to the finding or the group in `about`, whose card is the answer. `edit` only opens a form."""
    job = jobs.reports(request.project).filter(pk=job_id, state=Job.State.DONE).first()
    if not job and not jobs.successor(request.project, job_id):
        raise Http404
    if not job or str(request.pair.pk) not in job.result["pairs"]:
        raise InputError("This report has made room for a newer one. Reload the page.")
    action, about = request.POST.get("action", ""), request.POST.get("about", "")
    with transaction.atomic():
        said = (
            ""
            if action in ("edit", "remark", "cancel")
            else _act(request, report_in_language(request, job), action, about)
        )
    if not request.htmx:
        return go_back(request)
    report = report_in_language(request, job)
    group, ids = _group(report, about), request.POST.get("shown", "").split()[:MOST_SENTENCES]
    rows = _some(group, max(len(ids), SENTENCES_REPLACED if action == "replace" else 1), REPLACED, ids)
    context = {"card": _cards(report, [(group, rows)])[0], "said": said, "here": request.GET.get("kind", "")}
    context |= {"opened": action if action in ("edit", "remark") else "", "about": about}
    return render(request, "consistency/answered.html", context | heading(request, job, report, **_narrowed(request)))
