from types import SimpleNamespace

from lexicon.jobs import turns


def test_transactions_that_follow_each_other_leave_a_gap_each_second(monkeypatch):
    clock, gaps = [100.0], []

    def sleep(seconds):
        gaps.append(seconds)
        clock[0] += seconds

    def execute(*_):
        clock[0] += 0.01

    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: clock[0], sleep=sleep))
    wrapper = turns.TakingTurns()
    for sql in ["BEGIN IMMEDIATE", "UPDATE"] * 275:
        wrapper(execute, sql, None, False, {"connection": SimpleNamespace(in_atomic_block=True)})
    assert sum(gap > 0.1 for gap in gaps) == 5
