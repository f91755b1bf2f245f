"""usage: python -m benchmarks.fairness [--variants N] [--seed N] [--failures FILE]

Prints a table of rates for each exercise, and exits with 1 if any rate misses its aim.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.fairness.classroom import KINDS, marked_sheets
from benchmarks.fairness.tally import count, rate_table, reproducers

EXERCISES = ("fit-line", "full-analysis", "lack-of-fit")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fairness")
    parser.add_argument("--exercise", action="append", choices=EXERCISES, help="by default, all three")
    parser.add_argument("--kind", action="append", choices=KINDS, help="of student; by default, all")
    parser.add_argument("--variants", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--failures", type=Path, help="write examples of the sheets that failed to this file")
    options = parser.parse_args()
    if options.variants < 2:
        parser.error("a copier needs a classmate, so --variants must be 2 or more")
    examples: list[str] = []
    for exercise in options.exercise or EXERCISES:
        with TemporaryDirectory() as scratch:
            folder, kinds = Path(scratch) / exercise, options.kind or list(KINDS)
            tally = count(marked_sheets(folder, exercise, options.variants, options.seed, kinds))
        print(f"### `{exercise}`", "", *rate_table(tally), "", sep="\n", flush=True)
        examples += reproducers(exercise, tally)
    if options.failures:
        options.failures.write_text("\n".join(examples), "utf-8")
    return 1 if examples else 0


if __name__ == "__main__":
    sys.exit(main())
