"""Carried languages become terms, and the history becomes change sets. Every stored term counts as approved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise
from typing import Any

from django.db import migrations

from mlcore.languages import get_language
from mlcore.languages.keys import caseless_key

DETAILS = (
    "term_type", "part_of_speech", "gender", "usage_note", "reference", "example",
    "case_sensitive", "do_not_translate", "extras",
)  # fmt: skip
TEXT_FIELDS = ("definition", "subject", "part_of_speech", "note", "example")
MERGES = ("merge", "merge-sets")
LONGEST_TERM, MOST_PAIRS = 300, 2500


def batches(values: Iterable[Any], size: int = 500) -> Iterator[list[Any]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


class Upgrade:
    def __init__(self, apps: Any, project: Any) -> None:
        self.model = lambda name: apps.get_model("lexicon", name)
        self.project, self.source = project, project.source
        self.target = self.model("LanguagePair").objects.filter(project=project).earliest("pk").target
        self.concepts = self.model("Concept").objects.filter(project=project)
        self.rows = self.model("ConceptTerm").objects.filter(concept__project=project)
        self.pairs = self.model("ConceptPair").objects.filter(concept__project=project)
        self.changes = self.model("ConceptChange").objects.filter(concept__project=project)

    def run(self) -> None:
        for batch in batches(list(self.concepts.filter(arriving=True).values_list("pk", flat=True))):
            self.concepts.filter(pk__in=batch).delete()  # an import that was killed left them
        self.merged_into = dict(self.concepts.exclude(merged_into=None).values_list("pk", "merged_into"))
        merges = self.changes.filter(action__in=MERGES).exclude(other=None).order_by("pk")
        self.merges = {each.other_id: each for each in merges if self.merged_into.get(each.other_id) == each.concept_id}
        self.brought = self.brought_languages()
        for batch in batches(list(self.concepts.order_by("pk").values_list("pk", flat=True))):
            concepts = list(self.concepts.filter(pk__in=batch).order_by("pk"))
            self.make_terms(concepts)
            self.move_fields(concepts)
        self.note_offers()
        self.make_change_sets()
        self.model("Snapshot").objects.filter(project=self.project).update(languages=[self.source, self.target])

    def line(self, concept_id: int) -> list[int]:
        """The concepts that it went into, the one that is listed last."""
        return [onward, *self.line(onward)] if (onward := self.merged_into.get(concept_id)) else []

    def brought_languages(self) -> dict[tuple[int, str, str], int]:
        """The merged concept that each carried term came with. The merge's history has what the other had before."""
        found = {}
        for absorbed, merge in self.merges.items():
            had = {each[0]: each[3] for each in merge.differences}
            for language in self.concepts.get(pk=absorbed).carried.get("other_languages", []):
                before = had.get(f"language {language['code']}")
                for term in language["terms"] if before is not None else ():
                    if f"; {term['text']} (" not in f"; {before}":
                        found.setdefault((self.line(absorbed)[-1], language["code"], term["text"]), absorbed)
        return found

    def term_ids(self, spellings: set[tuple[str, str]]) -> dict[tuple[str, str], int]:
        Term, found = self.model("Term"), {}
        for code, group in groupby(sorted(spellings), lambda spelling: spelling[0]):
            key = get_language(code).key
            for texts in batches(text for _, text in group):
                new = [Term(project=self.project, language=code, side="target", text=t, key=key(t)) for t in texts]
                Term.objects.bulk_create(new, ignore_conflicts=True)
                stored = Term.objects.filter(project=self.project, language=code, text__in=texts)
                found |= {(code, text): pk for text, pk in stored.values_list("text", "pk")}
        return found

    def make_terms(self, concepts: list[Any]) -> None:
        carried = [
            (concept, code_of(language), term, self.brought.get((concept.pk, language["code"], term["text"])))
            for concept in concepts
            for language in concept.carried.get("other_languages", [])
            for term in language["terms"]
            if len(term["text"]) <= LONGEST_TERM
        ]
        ids = self.term_ids({(code, text) for _, code, term, _ in carried for text in forms_of(term)})
        stored = self.rows.filter(concept__in={concept.pk for concept, *_ in carried}).select_related("term")
        taken, sources, rows, pairs = set(), defaultdict(list), [], []
        for row in stored.order_by("pk"):
            taken.add((row.concept_id, row.term_id))
            # A term that stands only on judgments has to go when they do, so no pair may hold it.
            if row.term.language == self.source and (row.origin or row.edited) and not (row.removed or row.base_id):
                sources[row.concept_id].append(row)
        for concept, code, term, brought_by in carried:
            if (concept.pk, head := ids[code, term["text"]]) in taken:
                continue
            shared = {"concept": concept, "status": term["status"], "origin": "imported", "brought_by_id": brought_by}
            details = {name: term[name] for name in DETAILS if name in term}
            for form in (ids[code, text] for text in forms_of(term)):
                if (concept.pk, form) not in taken:
                    taken.add((concept.pk, form))
                    own = details if form == head else {"base_id": head}
                    rows.append(self.rows.model(term_id=form, **shared, **own))
            own = [] if concept.merged_into_id or code == self.source else sources[concept.pk]
            for source in own if len(own) ** 2 <= MOST_PAIRS else own[:1]:
                pair = self.pairs.model(concept=concept, source_id=source.term_id, target_id=head, origin="imported")
                pair.publisher, pair.removed = "glossary:", concept.deleted
                pair.brought_by_id = brought_by if brought_by == source.brought_by_id else None
                pairs.append(pair)
        self.rows.bulk_create(rows, 500)
        self.pairs.bulk_create(pairs, 500)

    def move_fields(self, concepts: list[Any]) -> None:
        for concept in concepts:
            sides = {"source": self.source, "target": self.target}
            languages = {
                code: {
                    "definition": getattr(concept, f"{side}_definition"),
                    "extras": concept.carried.get(f"{side}_extras"),
                }
                for side, code in sides.items()
            }
            for each in concept.carried.get("other_languages", []):
                overlong = [term["text"] for term in each["terms"] if len(term["text"]) > LONGEST_TERM]
                extras = each.get("extras", []) + [{"name": "term", "value": t, "element": "note"} for t in overlong]
                languages.setdefault(code_of(each), {"definition": each.get("definition"), "extras": extras})
            filled = {code: {name: value for name, value in own.items() if value} for code, own in languages.items()}
            concept.languages = {code: own for code, own in filled.items() if own}
            concept.extras = concept.carried.get("extras", [])
            renamed = {f"{side}_definition": f"definition:{code}" for side, code in sides.items()}
            concept.edited_fields = sorted(renamed.get(name, name) for name in concept.edited_fields)
            texts = concept.definition, *(filled[code].get("definition") for code in sorted(filled))
            concept.searched = "\n".join(caseless_key(text) for text in texts if text)
        changed = [each for each in concepts if each.languages or each.extras or each.edited_fields or each.searched]
        names = ["languages", "extras", "edited_fields", "searched"]
        self.concepts.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=names)

    def note_offers(self) -> None:
        """What keeping a term gave it goes again when that is undone."""
        given = self.rows.filter(origin="").exclude(example="", do_not_translate=False)
        offers = {
            (concept, term): {n: v for n, v in (("example", example), ("do_not_translate", flag)) if v and n not in own}
            for concept, term, example, flag, own in given.values_list(
                "concept", "term", "example", "do_not_translate", "edited_fields"
            )
        }
        kept = list(self.pairs.filter(publisher__startswith="kept:"))
        for pair in kept:
            ends = {"source": pair.source_id, "target": pair.target_id}
            pair.offers = {side: own for side, term in ends.items() if (own := offers.get((pair.concept_id, term)))}
        changed = [pair for pair in kept if pair.offers]
        self.pairs.bulk_create(changed, 500, update_conflicts=True, unique_fields=["id"], update_fields=["offers"])

    def merge_patches(self) -> dict[tuple[int, int], Any]:
        """By the merge's two concepts. Rows used to be copied into the survivor, and now they move."""
        patches = defaultdict(lambda: defaultdict(dict))
        for kind, table in (("terms", self.rows), ("pairs", self.pairs)):
            for row in table.exclude(brought_by=None).exclude(concept__in=self.concepts.exclude(merged_into=None)):
                steps = [row.brought_by_id, *self.line(row.brought_by_id)]
                if steps[-1] != row.concept_id:
                    continue
                for start, end in pairwise(steps):
                    patches[end, start][kind][row.pk] = [{"concept": start}, {"concept": end}]
                if kind == "terms":
                    copies = self.rows.filter(concept__in=steps[:-1], term=row.term_id)
                    if (own := copies.filter(concept=steps[0]).first()) and not row.edited:
                        before, after = patches[steps[1], steps[0]][kind][row.pk]
                        before["status"], after["status"] = own.status, row.status
                    copies.delete()
        for absorbed, merge in self.merges.items():
            patches[absorbed, merge.concept_id]["concept"] = [
                {"merged_into_id": None},
                {"merged_into_id": merge.concept_id},
            ]
            names = {name.replace("_", " "): name for name in TEXT_FIELDS}
            names |= {
                "source definition": f"definition:{self.source}",
                "target definition": f"definition:{self.target}",
            }
            taken = {names[w]: new for w, s, t, old, new in merge.differences if w in names and not (s or t or old)}
            if taken:
                patches[merge.concept_id, absorbed]["concept"] = [dict.fromkeys(taken, ""), taken]
        return patches

    def make_change_sets(self) -> None:
        patches, last, change_set = self.merge_patches(), None, None
        standing = {merge.pk for merge in self.merges.values()}
        for batch in batches(list(self.changes.order_by("pk").values_list("pk", flat=True))):
            changes = list(self.changes.filter(pk__in=batch).order_by("pk"))
            for change in changes:
                if not (last and is_same_act(last, change, change_set)):
                    about = {name: getattr(change, name) for name in ("user_id", "action", "file", "created_at")}
                    change_set = self.model("ChangeSet").objects.create(
                        project=self.project, reversible=change.pk in standing, **about
                    )
                    change_set.first = change
                last, change.change_set = change, change_set
                change.patch = patches[change.concept_id, change.other_id] if change_set.reversible else {}
                change.differences = [
                    [*d, self.target if d[2] else self.source if d[1] else ""] for d in change.differences
                ]
            names = ["change_set", "patch", "differences"]
            self.changes.bulk_create(changes, update_conflicts=True, unique_fields=["id"], update_fields=names)


def code_of(language: dict[str, Any]) -> str:
    return language["code"][:35] or "und"


def forms_of(term: dict[str, Any]) -> list[str]:
    return [text for text in (term["text"], *term.get("inflections", ())) if len(text) <= LONGEST_TERM]


def is_same_act(last: Any, change: Any, change_set: Any) -> bool:
    """An import wrote a change for each concept, and a merge or a split one for each of its two."""
    if (last.action, last.user_id, last.file) != (change.action, change.user_id, change.file):
        return False
    is_mirrored = last is change_set.first and (last.concept_id, last.other_id) == (change.other_id, change.concept_id)
    return is_mirrored or (change.action == "import" and (change.created_at - last.created_at).total_seconds() < 60)


def upgrade(apps: Any, editor: Any) -> None:
    for project in apps.get_model("lexicon", "Project")._base_manager.filter(pairs__isnull=False).distinct():
        Upgrade(apps, project).run()


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0014_change_sets")]

    operations = [migrations.RunPython(upgrade)]
