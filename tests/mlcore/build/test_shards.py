import random
import shutil
from dataclasses import replace

import pytest

from mlcore.build import Build, BuildSettings, build_progress, pending_shards, prepare_build, run_build, run_shard
from mlcore.errors import InputError
from tests.mlcore.build.samples import all_pairs, build_from, counted, plan_for, random_counts, sentences


class Crash(Exception):
    pass


@pytest.fixture
def plan(tmp_path):
    return plan_for(tmp_path, sentences(), source="ja")


@pytest.mark.parametrize("crash_at", [0.1, 0.4, 0.6, 0.85, 0.97])
def test_a_crashed_build_resumes_without_redoing_a_shard(tmp_path, plan, crash_at):
    heard = []

    def crash(stage, done):
        if done >= crash_at:
            raise Crash

    with pytest.raises(Crash):
        run_build(tmp_path / "crashed", plan, crash)
    with pytest.raises(InputError, match="unfinished"):
        Build(tmp_path / "crashed")
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "crashed").glob("[!w]*/*.npy")}
    _, reached = build_progress(tmp_path / "crashed")
    resumed = run_build(tmp_path / "crashed", plan, lambda stage, done: heard.append(done))
    assert heard[0] == reached > 0
    assert heard == sorted(heard)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    assert all_pairs(resumed) == all_pairs(run_build(tmp_path / "whole", plan))


def test_what_a_killed_worker_left_is_ignored_and_cleared(tmp_path, plan):
    folder = tmp_path / "build"
    prepare_build(folder, plan)
    litter = folder / "work" / "draft-tokens-0-dead"
    litter.mkdir()
    (litter / "identities.npy").write_bytes(b"\x93NUM")
    assert pending_shards(folder) == ["tokens-0"]
    assert run_build(folder, plan).summary["segments"] == len(sentences())
    assert not (folder / "work").exists()


def test_two_workers_on_one_shard_both_succeed(tmp_path, plan):
    folder, reports = tmp_path / "build", []

    def overtake(stage, done):
        reports.append(done)
        if len(reports) == 2:
            run_shard(folder, "tokens-0")

    prepare_build(folder, plan)
    run_shard(folder, "tokens-0", overtake)
    assert len(reports) > 1
    assert run_build(folder, plan).summary["segments"] == len(sentences())


@pytest.mark.parametrize("inputs", ["corpus", "table", "both"])
def test_the_result_does_not_depend_on_how_the_work_is_cut_or_ordered(tmp_path, monkeypatch, inputs):
    counts = random_counts(1)
    corpora = [] if inputs == "table" else [counted(counts)]
    tables = [] if inputs == "corpus" else [[(*pair, count / 10, 1 / count, count) for pair, count in counts.items()]]
    whole = build_from(tmp_path, *corpora, tables=tables)
    for name in ("plan.SEGMENTS_PER_SHARD", "plan.TABLE_ROWS_PER_SHARD"):
        monkeypatch.setattr(f"mlcore.build.{name}", 13)
    monkeypatch.setattr("mlcore.build.stages.TOKENS_PER_EXTRACTION", 100)
    monkeypatch.setattr("mlcore.build.stages.ROWS_PER_SHARE", 15)
    folder = tmp_path / "cut"
    prepare_build(folder, plan_for(tmp_path, *corpora, tables=tables))
    assert len(pending_shards(folder)) > 1
    while pending := pending_shards(folder):
        for name in random.Random(1).sample(pending, len(pending)):
            run_shard(folder, name)
    assert all_pairs(Build(folder)) == all_pairs(whole)


def test_a_corpus_aligned_in_chunks_loses_no_segment(tmp_path, monkeypatch, plan):
    monkeypatch.setattr("mlcore.phrases.alignment.TOKENS_PER_CHUNK", 200)
    links = run_build(tmp_path / "build", plan).concordance.links
    assert all(len(links[segment]) for segment in range(len(sentences())))


def test_another_plan_starts_afresh(tmp_path, plan):
    folder = tmp_path / "build"
    prepare_build(folder, plan)
    run_shard(folder, "tokens-0")
    prepare_build(folder, replace(plan, settings=BuildSettings(max_steps=2)))
    assert pending_shards(folder) == ["tokens-0"]


def test_a_prepared_build_survives_a_move_of_the_data_folder(tmp_path):
    prepare_build(tmp_path / "old" / "build", plan_for(tmp_path / "old", counted({("mot", "word"): 2})))
    shutil.move(tmp_path / "old", tmp_path / "new")
    while pending := pending_shards(tmp_path / "new" / "build"):
        run_shard(tmp_path / "new" / "build", pending[0])
    assert Build(tmp_path / "new" / "build").graph.pair("mot", "word").frequency == 2


def test_a_resource_removed_in_mid_build_is_reported(tmp_path, plan):
    prepare_build(tmp_path / "build", plan)
    plan.corpora[0].path.unlink()
    with pytest.raises(InputError, match="removed"):
        run_shard(tmp_path / "build", "tokens-0")


def test_small_corpora_share_a_shard_and_keep_their_resources(tmp_path, monkeypatch):
    monkeypatch.setattr("mlcore.build.plan.SEGMENTS_PER_SHARD", 4)
    corpus = counted({("mot", "word"): 8})
    plan = plan_for(tmp_path, corpus[:1], corpus[1:3], corpus[3:4], corpus[4:7], corpus[7:])
    prepare_build(tmp_path / "build", plan)
    assert pending_shards(tmp_path / "build") == ["tokens-0", "tokens-1"]
    _, lines = run_build(tmp_path / "build", plan).concordance.search("mot")
    assert [line.resource for line in lines] == [1, 2, 2, 3, 4, 4, 4, 5]
