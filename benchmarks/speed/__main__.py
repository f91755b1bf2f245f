"""usage: python -m benchmarks.speed [--students N] [--repeats N] [--only GROUP ...] [--earlier GRADER]

Times whole processes and prints a Markdown table. Linux only, and best on an idle machine.
"""

import argparse
import compileall
from pathlib import Path
from tempfile import TemporaryDirectory

import grader
from benchmarks.speed.rows import GROUPS, USUAL, Bench, Row

_HELD_AGAINST_THE_BASELINE = {"marking", "grading", "generating", "printing"}


def report(row: Row) -> None:
    timing, ratio, aim = row.timing, "", ""
    if row.against:
        times = round(timing.seconds / row.against.seconds, 2)
        ratio = f"{times:.2f}"
        aim = f"{row.aim:g}{', missed' * (times > row.aim)}" if row.aim else ""
    figures = f"{timing.seconds:.2f} | {timing.cpu_seconds:.2f} | {timing.megabytes:.0f}"
    print(f"| {row.name} | {figures} | {ratio} | {aim} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=list(GROUPS), default=USUAL)
    parser.add_argument("--earlier", type=Path, help="an earlier release's `grader`, for `starting`")
    options = parser.parse_args()
    compileall.compile_dir(Path(grader.__file__).parent, quiet=1)  # as installing it does
    print("| Run | Seconds | CPU seconds | Peak MB | Ratio | Aim |")
    print("| --- | ---: | ---: | ---: | ---: | --- |")
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.students, options.repeats, options.earlier)
        if _HELD_AGAINST_THE_BASELINE.intersection(options.only):
            report(Row("Baseline script", bench.baseline))
        for name in options.only:
            for row in GROUPS[name](bench):
                report(row)


if __name__ == "__main__":
    main()
