"""A small slice of the fairness benchmark. `python -m benchmarks.fairness --failures FILE` shows more."""

from pathlib import Path
from zlib import crc32

import pytest

from benchmarks.fairness.answers import NUMERIC
from benchmarks.fairness.claims import COST, aim
from benchmarks.fairness.classroom import HOMEWORK, Homework, hand_out, marked_sheets
from benchmarks.fairness.handout import read_handout
from benchmarks.fairness.methods import METHODS
from benchmarks.fairness.students import KINDS
from benchmarks.fairness.tally import Rate, Tally, reproducers, summary

BANK = {path.stem for path in (Path(__file__).parents[2] / "exercises").glob("*.toml")}
VARIANTS = 2
SHARES = 7  # each homework meets the correct students and every seventh other kind


@pytest.mark.parametrize("exercise", sorted(BANK - METHODS.keys()))
def test_an_exercise_without_a_student_asks_for_no_numbers(exercise, tmp_path):
    hand_out(tmp_path / "hw", Homework(exercise), VARIANTS, seed=1)
    kinds = {
        kind for folder in tmp_path.glob("hw/handouts/s*") for kind in read_handout(folder).kinds.values()
    }
    assert kinds
    assert not kinds & set(NUMERIC), f"write a student for {exercise} in benchmarks/fairness/methods"


def test_marking_is_fair():
    tally = Tally()
    for name in HOMEWORK:
        share = crc32(name.encode()) % SHARES  # which a new exercise does not change for the others
        kinds = KINDS if name == "full-analysis" else ["correct", *KINDS[1:][share::SHARES]]
        tally.add(marked_sheets(name, VARIANTS, seed=1, kinds=kinds))
    assert set(tally.sheets) == set(KINDS)
    report = "\n".join([*summary(tally), *reproducers(tally)][:400])
    assert not tally.surely_missed(), report
    costs = [rate for (_, measure, place), rate in tally.rates.items() if measure == COST and not place]
    together = Rate(sum(rate.failed for rate in costs), sum(rate.cases for rate in costs))
    assert not together.is_surely_over(aim("slip", COST)), report
