"""Designing a study."""

import secrets
from typing import Any

from django import forms

from curation.models import Population, Study
from curation.studies.drawing import LARGEST_SAMPLE, Design
from curation.word_pairs.ranked import FILTERS, open_selection
from lexicon.models import LanguagePair

Kind = Population.Kind
VARIANTS = 4


class StudyForm(forms.Form):
    members = forms.MultipleChoiceField(
        label="Members of sets",
        choices=[
            (Kind.INFERRED, "Inferred members: how many are right?"),
            (Kind.UNASKED, "Members never asked, in finished sets: how many synonyms were missed?"),
        ],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    name = forms.CharField(max_length=100, help_text="The judges see it, so do not name the populations.")
    size = forms.IntegerField(
        label="Items from each population",
        min_value=1,
        max_value=LARGEST_SAMPLE,
        initial=100,
        help_text="100 give ±10 points at worst, and 400 give ±5.",
    )
    judges = forms.IntegerField(
        label="Judges for each item", min_value=1, max_value=100, required=False, help_text="Empty means everyone."
    )
    seed = forms.IntegerField(
        label="Random seed",
        min_value=0,
        max_value=2**31 - 1,
        initial=lambda: secrets.randbelow(100_000),
        help_text="The same seed draws the same sample.",
    )
    context = forms.ChoiceField(
        label="Concordances",
        choices=Study.Context.choices,
        initial=Study.Context.WITH,
        widget=forms.RadioSelect,
        help_text="The last two measure the effect of context.",
    )

    def __init__(self, pair: LanguagePair, data: Any = None) -> None:
        super().__init__(data, initial={"name": f"Study {pair.project.studies.count() + 1}"})
        selection = open_selection(pair)
        available = selection.ranked.hidden_by if selection is not None else {}
        usable = [(name, each.title) for name, each in FILTERS.items() if name in available]
        self.variant_numbers = range(1, VARIANTS + 1) if selection is not None else range(0)
        for number in self.variant_numbers:
            self.fields[f"plateau_{number}"] = forms.IntegerField(
                label=f"Variant {number}: plateau", min_value=1, max_value=1000, required=False
            )
            self.fields[f"filters_{number}"] = forms.MultipleChoiceField(
                label=f"Variant {number} leaves out",
                choices=usable,
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )

    def variants(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"plateau_{number}"], self[f"filters_{number}"]) for number in self.variant_numbers]

    def clean(self) -> None:
        for plateau, filters in self.variants():
            if self.cleaned_data.get(filters.name) and not plateau.data:
                self.add_error(plateau.name, "Give a plateau, or clear this variant's filters.")

    def design(self) -> Design:
        given = self.cleaned_data
        populations: list[dict[str, Any]] = [{"kind": kind} for kind in given["members"]]
        populations += [
            {"kind": Kind.WORD_PAIRS.value, "plateau": given[plateau.name], "filters": given[filters.name]}
            for plateau, filters in self.variants()
            if given[plateau.name]
        ]
        return Design(given["name"], populations, given["size"], given["seed"], given["context"], given["judges"])
