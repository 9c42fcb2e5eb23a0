"""A small German-English memory whose links are given, and are wrong in the ways that an aligner's are."""

from tests.mlcore.build.samples import linked

FRAMES = [
    ("Wir sahen die {} .", "We saw the {} ."), ("Es war eine {} .", "It was a {} ."),
    ("Hier ist die {} .", "Here is the {} ."), ("Sie hat die {} .", "She has the {} ."),
    ("Er kennt die {} .", "He knows the {} ."), ("Das ist keine {} .", "That is no {} ."),
]  # fmt: skip


def uses(source, target, count, links=None, file="notes"):
    """Sentences with a pair in them. By default each of its words is linked to each."""
    every = [(i, j) for i in range(len(source.split())) for j in range(len(target.split()))]
    pairs = " ".join(f"{i + 3}-{j + 3}" for i, j in (every if links is None else links))
    return [
        linked(f"{own.format(source)} {n}", f"{other.format(target)} {n}", f"0-0 1-1 2-2 {pairs}")._replace(file=file)
        for n in range(count)
        for own, other in [FRAMES[n % len(FRAMES)]]
    ]


MEMORY = [
    *uses("Kombination", "combination", 12),
    *uses("Resektion", "resection", 6),
    *uses("Resektionen", "resections", 3),
    *uses("Resektion", "excision", 3, file="surgery"),
    *uses("Lebensqualität", "quality of life", 6, links=[(0, 2)]),
    *uses("Leben", "life", 6),
    *uses("malignen Melanoms", "malignant melanoma", 4, links=[(0, 0), (1, 1)]),
    *uses("Melanom", "melanoma", 3),
    *uses("Placebo", "placebo", 5),
    *uses("Computertomographie ( CT )", "computed tomography ( CT )", 3, links=[(0, 0), (0, 1), (2, 3)]),
    *uses("CT", "CT", 3),
    *uses("Hufeisenniere", "horseshoe kidney", 1),
    *uses("Thymektomie", "thymectomy", 1, links=[]),
]
