"""Throw damaged answers at the grammar and the readers, and report any crash or slow read.

usage: python benchmarks/fuzz_answers.py [--seconds 60] [--seed 1]
"""

import argparse
import random
import sys
import time
from contextlib import suppress

from grader.assignment.sheet import PartKind, Sheet, SheetPart, SheetProblem
from grader.common import limits
from grader.formulas.grammar import FormulaError, parse
from grader.language import Language
from grader.submission.answers import Entry
from grader.submission.describe import describe
from grader.submission.reading import read_answers

SLOW_SECONDS = 1.0

KINDS: dict[str, PartKind] = {
    "1.b1": "number",
    "1.p_f": "p-value",
    "1.ci_b1": "interval",
    "1.line": "line",
    "1.decision": "decision",
    "1.meaning": "choice",
    "1.true": "multiple-choice",
    "1.slope_formula": "formula",
}
PARTS = (
    SheetPart("1.r2", "number", 1, scale="share"),
    *(
        SheetPart(part, kind, 1, options=("Reject H₀", "Do not reject H₀"), symbols=("sxy", "sxx", "x", "y"))
        for part, kind in KINDS.items()
    ),
)
SHEET = Sheet("s001", (SheetProblem(1, None, {}, PARTS, ("age",), ("wing length",)),))

SAMPLES = [
    "0,2702 cm/day (rounded)",
    "Sxx = 262, so b1 = 70.8/262 ≈ 2.702×10⁻¹",
    r"$\frac{70{,}8}{\sqrt{262}} \approx 4.374$",
    "6 750,3",
    "97.33 %",
    "95% CI: ]0,2405; 1,303[",
    "4.226 ± 2.201·√(1 + 1/13)",
    "fit lwr upr\n1 4.226 3.719 4.733",
    "-0.5 -0.2",
    "0.05 < p < 0.10",
    "P(F > 401) = 5e-10 < α = 0.05",
    "y - 3.415 = 0.2702(age − 10)",
    "y = ax + b, a = 0.27, b = 0.71",
    "H0 kan ikke forkastes, da p > 0,05",
    "b) Do not reject H₀",
    "a and b",
    "Σ(x - x̄)(y - ȳ) / Sxx",
    "1.b1 0.27",
]
PIECES = [
    *"0123456789.,;:=<>()[]{}+-*/^%#$\\'\"~_|&!? \t\n\0±√·×−²⁻½≈→βŷxyepab٣ß\u0304\u200b\ud800ﷺİ",
    *["e400", "e-400", "^400", "9^9", "sqrt(", "log(", "exp(", r"\frac{", r"\hat{", " or ", " to ", " so "],
    *["not ", " is ", "1,303", " 000", "age", " cm", "lower ", "reject ", "sum(", " at x = 1", " 1 "],
]


def damaged(draw: random.Random) -> str:
    """A sample with pieces put in, cut out or repeated up to the length limit."""
    text = draw.choice(SAMPLES) if draw.random() < 0.8 else ""
    for _ in range(draw.randint(1, 6)):
        start = draw.randint(0, len(text))
        end = start + draw.randint(0, 4)
        piece = draw.choice([draw.choice(PIECES), draw.choice(PIECES), "", draw.choice(SAMPLES)])
        if draw.random() < 0.02:
            piece += draw.choice(PIECES)
            piece *= draw.randint(2, max(2, (limits.ANSWER_LENGTH - len(text)) // len(piece)))
        text = text[:start] + piece + text[draw.choice([start, end]) :]
    return text


def exercise(text: str) -> None:
    """Read `text` as a formula, as each kind of answer, and as a label."""
    with suppress(FormulaError):
        parse(text)
    entries = [Entry(part.id, text, line) for line, part in enumerate(PARTS, 1)]
    answers = read_answers([*entries, Entry(text, "", len(PARTS) + 1), Entry(text, "1", 99)], SHEET)
    for answer in answers.by_part.values():
        describe(answer.reading, Language())
    for note in answers.notes:
        str(note)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of processor time")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    draw, count, faults, slowest = random.Random(arguments.seed), 0, 0, 0.0
    while (start := time.process_time()) < arguments.seconds:
        text, count = damaged(draw), count + 1
        try:
            exercise(text)
        except Exception as error:
            faults += 1
            print(f"crash {error!r} on {text!a}")
        took = time.process_time() - start
        slowest = max(slowest, took)
        if took > SLOW_SECONDS:
            faults += 1
            print(f"slow, {took:.1f} s, on {text!a}")
    print(f"{count} texts, each read as {len(PARTS)} parts: {faults} faults, slowest {slowest:.2f} s")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
