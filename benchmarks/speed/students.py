"""usage: python -m benchmarks.speed.students DIR

A made-up class answers its handouts. It has a process of its own, so that its memory counts towards no run.
"""

import sys
from pathlib import Path
from random import Random

from benchmarks.fairness.classroom import hand_in
from benchmarks.fairness.handout import read_handout
from benchmarks.fairness.methods import METHODS
from benchmarks.fairness.students import answer
from benchmarks.fairness.task import Task
from benchmarks.speed.inputs import EXERCISE
from grader.common.parallel import map_all

# Wrong answers cost far more to mark than right ones, so the mix matters. Per hundred students:
MIX = {
    "correct": 33,
    **{"mistake": 18, "slip": 18, "unasked-mistake": 3, "unasked-slip": 3},
    **{"value-miscopied": 6, "row-skipped": 2, "row-twice": 1, "values-out-of-step": 1},
    **{"swapped": 1, "other-level": 1, "digits-carried": 3},
    **{"two-slips": 4, "weak": 4, "copier": 2},
}


class _Unjudged(Task):
    """Nobody here asks what a sheet should cost, and finding how far correct work strays is slow."""

    def is_surely_wrong(self, *_: object, **__: object) -> bool:
        return False


def answer_all(folder: Path) -> None:
    handouts = sorted(sheet.parent for sheet in folder.glob("handouts/*/sheet.json"))

    def answer_one(position: int) -> None:
        rng, task, attempt = Random(position), _task(handouts[position]), None
        while not attempt:
            (kind,) = rng.choices(list(MIX), list(MIX.values()))
            attempt = answer(kind, task, _task(handouts[position - 1]) if kind == "copier" else task, rng)
        hand_in(folder, task.handout.student, attempt)

    map_all(answer_one, range(len(handouts)))


def _task(folder: Path) -> Task:
    handout = read_handout(folder)
    return _Unjudged(handout, METHODS[EXERCISE](handout))


if __name__ == "__main__":
    answer_all(Path(sys.argv[1]))
