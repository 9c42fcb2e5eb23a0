"""Comments on concepts."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from curation.models import Comment
from lexicon.database.batches import batches
from lexicon.models import Project, User
from mlcore.errors import InputError

LONGEST_COMMENT = 2000
MOST_OPEN_COMMENTS = 10_000


def checked_comment(text: str) -> str:
    if not 0 < len(text := text.replace("\r\n", "\n").replace("\0", "").strip()) <= LONGEST_COMMENT:
        raise InputError(f"Write a comment of {LONGEST_COMMENT:,} characters at most.")
    return text


def open_comments(project: Project, languages: Collection[str] | None = None) -> QuerySet[Comment]:
    found = Comment.objects.filter(concept__project=project, is_open=True)
    return found if languages is None else found.filter(language__in=["", *languages])


@transaction.atomic
def add_comments(project: Project, user: User, comments: Iterable[Comment]) -> int:
    """Returns how many are new: the same words sent again, by a second click or with the same workbook, count once."""
    new = {(each.concept_id, each.language, checked_comment(each.text)): each for each in comments}
    for batch in batches({concept for concept, *_ in new}):
        for key in Comment.objects.filter(user=user, concept__in=batch).values_list("concept", "language", "text"):
            new.pop(key, None)
    for (*_, text), comment in new.items():
        comment.user, comment.text = user, text
    if new and open_comments(project).filter(user=user).count() + len(new) > MOST_OPEN_COMMENTS:
        raise InputError(f"You can have {MOST_OPEN_COMMENTS:,} comments waiting for an answer at most.")
    return len(Comment.objects.bulk_create(new.values(), batch_size=500))


@transaction.atomic
def close_comment(project: Project, comment: Comment, reviewer: User, reply: str = "") -> None:
    if reply.strip():
        place = {"concept_id": comment.concept_id, "language": comment.language}
        add_comments(project, reviewer, [Comment(**place, to_id=comment.user_id, text=reply, is_open=False)])
    Comment.objects.filter(pk=comment.pk).update(is_open=False)


def comments_on(concept_ids: Collection[int], reader: User | None) -> dict[int, list[Comment]]:
    """By concept, oldest first, with those on concepts that were merged into it. Without a `reader`, all of them."""
    rows = Comment.objects.filter(Q(concept__in=concept_ids) | Q(concept__merged_into__in=concept_ids))
    if reader:
        rows = rows.filter(Q(user=reader) | Q(to=reader))
    found = defaultdict(list)
    for comment in rows.select_related("user", "concept").order_by("pk"):
        found[comment.concept.merged_into_id or comment.concept_id].append(comment)
    return found
