"""What an admin sets the cut-off and the filters by."""

from typing import Any

from django import forms

from curation.word_pairs.ranked import FILTERS, Selection
from lexicon.views.plots import Axis, Plot

HIGHEST_PLOTTED = 10
"""In plateaus. The few pairs that score higher would flatten the steps."""
BY_RECALL = "recall"


class ChoiceForm(forms.Form):
    cut_off = forms.RegexField(rf"^([0-9]{{1,4}}|{BY_RECALL})$")
    recall = forms.FloatField(required=False, help_text="In per cent.")
    filters = forms.MultipleChoiceField(required=False, choices=[(name, name) for name in FILTERS])


def _plot(selection: Selection, curve: dict[str, Any]) -> Plot:
    lexicon = selection.ranked.lexicon
    step = 10 ** max(len(str(curve["entries"])) - 2, 0) * 5
    across = Axis("Word pairs, likeliest first", -(-curve["entries"] // step) * step, format="{:,.0f}".format)
    up = Axis("Score, in plateaus", HIGHEST_PLOTTED, format="{:.0f}".format)
    plot = Plot("The shaded pairs are kept. Click a plateau to cut there.", across, up)
    plot.add_area("Kept", (0, lexicon.count_at(selection.cut_off)), (0, HIGHEST_PLOTTED))
    above = 0
    for row in reversed(curve["plateaus"]):
        label = f"Cut at plateau {row['plateau']}: {row['entries']:,} pairs, recall {row['recall']:.0%}"
        plot.add_area(label, (above, row["entries"]), (0, HIGHEST_PLOTTED), f"#plateau-{row['plateau']}")
        above = row["entries"]
    heights = [(rank, score / lexicon.plateau_score(1)) for rank, score, _ in curve["points"]]
    start = lexicon.count_at(lexicon.plateau_score(HIGHEST_PLOTTED))
    below = [(rank, height) for rank, height in heights if rank > start]
    plot.add_line("Score", [(start, HIGHEST_PLOTTED), *below] if start else below)
    return plot


def cut_off_context(selection: Selection) -> dict[str, Any]:
    ranked, settings = selection.ranked, selection.settings
    curve, reached = ranked.lexicon.curve(), ranked.lexicon.count_at(selection.cut_off)
    filters = [
        {
            "name": name,
            "chosen": name in settings.filters,
            "hides": int(ranked.hidden_by[name][:reached].sum()) if name in ranked.hidden_by else None,
            **definition._asdict(),
        }
        for name, definition in FILTERS.items()
    ]
    recall = ranked.lexicon.recall_at(selection.cut_off)
    return {
        "plot": _plot(selection, curve),
        "plateaus": curve["plateaus"][::-1],
        "filters": filters,
        "reached": reached,
        "recall": recall,
        "recall_wanted": round(100 * (settings.recall or recall), 1),
    }
