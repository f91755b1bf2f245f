"""Simulated students answer every exercise that asks for numbers, and are graded.

Prints one table of rates, and exits with 1 if any misses its aim.
"""

import argparse
import sys
from pathlib import Path

from benchmarks.fairness.classroom import HOMEWORK, marked_sheets
from benchmarks.fairness.handout import Unclear
from benchmarks.fairness.students import KINDS
from benchmarks.fairness.tally import Tally, reproducers, summary


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fairness", description=__doc__)
    parser.add_argument("--exercise", nargs="+", action="extend", choices=HOMEWORK, help="by default, all")
    parser.add_argument(
        "--kind", nargs="+", action="extend", choices=KINDS, help="of student; by default, all"
    )
    parser.add_argument("--variants", type=int, default=10, help="of each exercise; by default, 10")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--failures", type=Path, help="write examples of the sheets that failed to this file")
    options = parser.parse_args()
    if options.variants < 2:
        parser.error("a copier needs a classmate, so --variants must be 2 or more")
    tally, unsolved = Tally(), False
    for name in options.exercise or HOMEWORK:
        try:
            tally.add(marked_sheets(name, options.variants, options.seed, options.kind or KINDS))
        except Unclear as lack:
            print(f"`{name}` cannot be solved from its sheet: {lack}\n")
            unsolved = True
    print(*summary(tally), sep="\n")
    if options.failures:
        options.failures.write_text("\n".join(reproducers(tally)), "utf-8")
    return 1 if unsolved or tally.missed() else 0


if __name__ == "__main__":
    sys.exit(main())
