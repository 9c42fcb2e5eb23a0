"""What a person does about findings: replaces the words, admits them, comments or dismisses, and takes that back."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db import transaction

from lexicon.check.findings import OPEN, Finding
from lexicon.check.report import IN_THE_FILE, StoredReport
from lexicon.database.batches import batches
from lexicon.models import ChangeSet, Dismissal, FindingComment, LanguagePair, Replacement, User
from lexicon.termbase.edits import TermEdit, revise_concept
from lexicon.termbase.merge import surviving
from lexicon.termbase.rows import PREFERRED
from mlcore.consistency.checking import ADMITTED, DEPRECATED, MISSING
from mlcore.consistency.prose import GAP
from mlcore.consistency.replacements import Edit, differences
from mlcore.errors import InputError
from mlcore.languages import get_language

FINGERPRINT = re.compile(r"[0-9a-f]{16}")
NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff]")
LONGEST_TEXT = 5000
"""Of a comment, and of the new words in one place."""


def _checked(fingerprint: str) -> str:
    if not FINGERPRINT.fullmatch(fingerprint):
        raise InputError(f"“{fingerprint[:40]}” is not a finding's id, which has 16 hexadecimal digits.")
    return fingerprint


def _within_limit(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"That is longer than the limit of {LONGEST_TEXT:,} characters. Shorten it.")
    return text


def dismiss(pair: LanguagePair, fingerprints: Collection[str], user: User | None = None) -> None:
    """A finding's `id` dismisses it, its `group` those with the same words, and its `rule` all about its term."""
    rows = [Dismissal(pair=pair, fingerprint=_checked(each), user=user) for each in sorted(set(fingerprints))]
    Dismissal.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


def reinstate(pair: LanguagePair, fingerprints: Collection[str]) -> None:
    for batch in batches(fingerprints):
        pair.dismissals.filter(fingerprint__in=batch).delete()


def can_be_admitted(finding: Finding) -> bool:
    return finding.kind in (MISSING, DEPRECATED) and not finding.untranslatable


def admit(pair: LanguagePair, user: User, finding: Finding, concept_id: int, words: str) -> ChangeSet | None:
    """Makes the words an admitted term of the finding's concept, or a proposal where the project asks for approval."""
    if not can_be_admitted(finding):
        raise InputError("Admitting these words would not settle this finding. Edit the concept instead.")
    if not (concept := pair.project.concepts.filter(pk=concept_id).first()):
        raise InputError("That concept is no longer in the term base. Check again.")
    concept, text = surviving(concept), finding.term if finding.kind == DEPRECATED else words
    known = concept.terms.filter(removed=False, term__language=finding.language)
    if known.filter(term__key=get_language(finding.language).key(text), status=PREFERRED).exists():
        return None  # somebody has made it more than admitted
    return revise_concept(pair.project, concept, user, edits=[TermEdit(finding.language, text, status=ADMITTED)])


def comment(pair: LanguagePair, fingerprint: str, user: User, text: str) -> None:
    if not (text := _within_limit(text.strip())):
        raise InputError("Write the comment first.")
    said = {"fingerprint": _checked(fingerprint), "user": user, "text": text}
    if not pair.finding_comments.filter(**said).exists():
        pair.finding_comments.create(**said)


def delete_comment(pair: LanguagePair, user: User, comment_id: int) -> None:
    pair.finding_comments.filter(pk=comment_id, user=user).delete()


def comments_on(pair: LanguagePair) -> dict[str, list[FindingComment]]:
    """By fingerprint, oldest first."""
    found = defaultdict(list)
    for each in pair.finding_comments.select_related("user").order_by("pk"):
        found[each.fingerprint].append(each)
    return dict(found)


def _as_words(text: str) -> str:
    """On one line, as the readers give it. A no-break space stays."""
    return re.sub(" +", " ", NOT_TEXT.sub(" ", text)).strip()


def replace_words(pair: LanguagePair, user: User, findings: Iterable[Finding], replacements: Mapping[str, str]) -> int:
    """`replacements` has the new words for each form that was used; an empty one stays. Counts the findings mended."""
    new = {used: _within_limit(_as_words(words)) for used, words in replacements.items()}
    if all(words in ("", used) for used, words in new.items()):
        raise InputError("Nothing was changed. Write the words that should stand there.")
    changes = []
    for finding in (each for each in findings if each.state == OPEN and not each.in_source):
        used = ((start, end, finding.target[start:end]) for start, end in finding.target_spans)
        edits = [Edit(start, end, new[words]) for start, end, words in used if new.get(words, "") not in ("", words)]
        taken = [each[:2] for each in finding.edits]
        if edits and not any(edit.touches(taken) for edit in edits if edit not in finding.edits):
            changes.append((finding.id, edits))
    _store(pair, user, dict(changes))
    return len(changes)


def rewrite(report: StoredReport, user: User, finding: Finding, translation: str, seen: str) -> None:
    """Takes the whole translation as it should read, so that articles and endings around the term can change too.

    A change to the words of another finding in the sentence settles that one as well.
    """
    if not (translation := _as_words(translation)):
        raise InputError("The translation is empty. Write it as it should read.")
    if finding.mended not in (seen, translation):
        raise InputError(f"This translation has just been changed to “{finding.mended}”. Cancel, and edit it again.")
    edits = differences(finding.target, translation)
    if GAP in finding.target and any(GAP in edit.text + finding.target[edit.start : edit.end] for edit in edits):
        raise InputError(f"“{GAP}” stands for a tag or a placeholder. Leave it where it is, or move it in your editor.")
    shares: dict[str, list[Edit]] = defaultdict(list)
    others = [each for each in report.in_the_sentence_of(finding) if each.state in IN_THE_FILE and not each.in_source]
    for edit in edits:
        owners = {each.id for each in others if edit.touches(each.target_spans)}
        owners.update(owner for owner, own in finding.replacements.items() if edit in own)
        for owner in owners or [finding.id]:
            shares[owner].append(edit._replace(text=_within_limit(edit.text)))
    if not edits and not finding.replacements:
        raise InputError("Nothing was changed. Write the translation as it should read.")
    with transaction.atomic():
        take_back_replacements(report.pair, finding.replacements.keys() - shares.keys())
        _store(report.pair, user, shares)


def _store(pair: LanguagePair, user: User, changes: Mapping[str, list[Edit]]) -> None:
    Replacement.objects.bulk_create(
        [Replacement(pair=pair, fingerprint=each, user=user, edits=edits) for each, edits in changes.items()],
        batch_size=500,
        update_conflicts=True,
        unique_fields=["pair", "fingerprint"],
        update_fields=["user", "created_at", "edits"],
    )


def take_back_replacements(pair: LanguagePair, ids: Collection[str]) -> None:
    for batch in batches(ids):
        pair.replacements.filter(fingerprint__in=batch).delete()
