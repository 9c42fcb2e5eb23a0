"""Small builds from data written in the test."""

import random

import pyarrow as pa
import pyarrow.parquet as pq

from mlcore.build import BuildPlan, BuildSettings, CorpusInput, TableInput, run_build
from mlcore.corpus.segments import write_segments
from mlcore.records import Segment

TERMS = [
    ("環境変数", "environment variable"), ("ディレクトリ", "directory"), ("フォルダ", "directory"),
    ("フォルダ", "folder"), ("正規表現", "regular expression"), ("サーバー", "server"), ("パスワード", "password"),
]  # fmt: skip
FRAMES = [
    ("{}を削除します。", "Delete the {}."), ("{}がありません。", "There is no {}."),
    ("この{}は長い。", "This {} is long."), ("{}を選んでください。", "Please choose a {}."),
    ("{}の一覧", "A list for each {}"), ("新しい{}", "Another {}"),
]  # fmt: skip


def sentences(terms=TERMS, frames=FRAMES):
    """Every term in every frame, with neither tokens nor links."""
    return [Segment(own.format(source), other.format(target)) for source, target in terms for own, other in frames]


def linked(source, target, links):
    return Segment(source, target, "", "", source, target, links)


def counted(counts):
    """A linked corpus in which each pair of one-word terms stands as often as `counts` says."""
    pairs = [pair for pair, count in counts.items() for _ in range(count)]
    return [linked(f"{source} {n}", f"{target} {n}", "0-0 1-1") for n, (source, target) in enumerate(pairs)]


def random_counts(seed):
    generator = random.Random(seed)
    pairs = [(f"mot{source}", f"word{target}") for source in "abcdfghk" for target in "abcdfghk"]
    return {pair: generator.randint(1, 9) for pair in generator.sample(pairs, 18)}


def plan_for(
    folder, *corpora, tables=(), reversed_tables=(), dictionary=(), known=(), source="fr", target="en", later=(),
    **settings,
):  # fmt: skip
    """A table is a list of (source, target, p(target|source), p(source|target), count). `later` corpora follow it."""
    folder.mkdir(exist_ok=True)
    inputs, table_inputs = [], []
    for number, segments in [*enumerate(corpora, 1), *enumerate(later, 101)]:
        inputs.append(CorpusInput(number, folder / f"corpus-{number}.parquet"))
        write_segments(segments, inputs[-1].path)
    for number, rows in enumerate([*tables, *reversed_tables]):
        table_inputs.append(TableInput(folder / f"table-{number}.parquet", number >= len(tables), 100))
        names = ["source", "target", "forward", "backward", "count"]
        pq.write_table(pa.table(list(map(list, zip(*rows, strict=True))), names=names), table_inputs[-1].path)
    if dictionary:
        write_segments((Segment(*entry) for entry in dictionary), folder / "dictionary.parquet")
    dictionaries = [folder / "dictionary.parquet"] if dictionary else []
    return BuildPlan(source, target, BuildSettings(**settings), inputs, table_inputs, dictionaries, list(known))


def build_from(folder, *corpora, **options):
    return run_build(folder / "build", plan_for(folder, *corpora, **options))


def all_pairs(build):
    return [build.graph.pair_at(number) for number in range(len(build.graph))]
