import pytest

from mlcore.synonyms.walk import walk
from tests.mlcore.build.samples import build_from, counted, linked, random_counts


def by_definition(counts, start, low, high, steps):
    members, frontier, expanded = {}, {start}, set()
    for step in range(1, steps + 1):
        row = 1 - step % 2
        found = [pair for pair, count in counts.items() if pair[row] in frontier and low <= count <= high]
        members = dict.fromkeys(found, step) | members
        expanded |= frontier
        frontier = {pair[1 - row] for pair in found} - expanded
    return members


@pytest.mark.parametrize("seed", range(5))
def test_the_unguarded_walk_is_the_papers(tmp_path, seed):
    counts = random_counts(seed)
    bounds = {"min_frequency": 2, "max_frequency": 8, "max_steps": 4}
    build = build_from(tmp_path, counted(counts), **bounds, edge_share=0, max_members=None, rare_variants=False)
    for start, _ in counts:
        found = {member[:2]: member.step for member in walk(build, start)}
        assert found == by_definition(counts, start, *bounds.values())


@pytest.mark.parametrize("seed", range(5))
def test_a_capped_set_keeps_every_members_path(tmp_path, seed):
    counts = random_counts(seed)
    build = build_from(tmp_path, counted(counts), max_members=5)
    sets = [walk(build, start) for start, _ in counts]
    assert max(map(len, sets)) == 5
    for members in sets:
        for member in (member for member in members if member.step > 1):
            parent, shared = members[member.parent], 1 - member.step % 2
            assert (parent.step, parent[shared]) == (member.step - 1, member[shared])


def test_the_cap_keeps_the_likeliest(tmp_path):
    counts = {("dossier", "folder"): 9, ("dossier", "case"): 1, ("répertoire", "folder"): 9}
    members = walk(build_from(tmp_path, counted(counts), max_members=2), "dossier")
    assert [member[:2] for member in members] == [("dossier", "folder"), ("répertoire", "folder")]


@pytest.mark.parametrize(("rare_variants", "expected"), [(True, ["folder", "folders"]), (False, ["folder"])])
def test_a_rare_translation_is_followed_only_as_a_variant(tmp_path, rare_variants, expected):
    counts = {("dossier", "folder"): 20, ("dossier", "folders"): 1, ("dossier", "banana"): 1}
    build = build_from(tmp_path, counted(counts), edge_share=0.1, rare_variants=rare_variants)
    assert [member.target for member in walk(build, "dossier")] == expected


def test_a_walk_may_start_from_a_target_term(tmp_path):
    build = build_from(tmp_path, counted({("dossier", "folder"): 2, ("dossier", "case"): 1}))
    assert [(member.target, member.step) for member in walk(build, "Case", "target")] == [("case", 1), ("folder", 2)]
    assert walk(build, "case") == []


def one_offs(tmp_path, **settings):
    slips = [
        linked("résection x", "surgery resection", "0-0"),
        linked("foie résection", "resection y", "0-0"),
        linked("résection", "quickly", "0-0"),
    ]
    counts = {("résection", "resection"): 6, ("résection", "excision"): 1, ("exérèse", "excision"): 1}
    common = {("résection", "method"): 1, ("méthode", "method"): 30}
    build = build_from(tmp_path, counted(counts | common) + slips, term_shaped=False, **settings)
    return {member[:2] for member in walk(build, "résection") if not any(map(str.isspace, "".join(member[:2])))}


def test_a_pair_seen_once_is_followed_unless_it_looks_like_a_slip_of_the_aligner(tmp_path):
    targets = "resection", "excision", "method"
    assert one_offs(tmp_path) == {("exérèse", "excision"), *(("résection", target) for target in targets)}


def test_without_an_edge_share_every_pair_is_followed(tmp_path):
    slips = {("résection", "surgery"), ("foie", "resection"), ("résection", "quickly"), ("méthode", "method")}
    assert one_offs(tmp_path, edge_share=0) >= slips


def test_a_term_seen_once_keeps_its_translation(tmp_path):
    build = build_from(tmp_path, counted({("résection", "quickly"): 1}), term_shaped=False)
    assert ("résection", "quickly") in [member[:2] for member in walk(build, "résection")]
