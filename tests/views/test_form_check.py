"""The form's check, run in a browser, against the reader: what the form calls answered, `grade` can read."""

import random
from collections import Counter

import pytest

from grader.assignment.assignment import open_assignment
from grader.submission.answers import Blank, Unreadable
from grader.submission.containers.plain_text import read_lines
from grader.submission.reading import read_answers
from tests.classroom import Classroom, problem

EXERCISES = ("full-analysis", "fit-line", "formulas", "model", "permutation-test")
SHEETS = 300
SLIPS = [*"0123456789.,;-−+eE()[]<>=%xyp*/^ Ol#:'", " or ", "±", "  ", "\u00a0", "٣"]
IS_ANSWERED = """sheets => sheets.map(answers => {
  for (const [name, text] of Object.entries(answers)) fill(fields.get(name), text);
  const not = [...blanks(), ...doubtful()];
  const answered = all.filter(field => !not.includes(field));
  return [all.map(answerLine).join("\\n"), answered.map(field => field.name)];
})"""


def size(rng, mark):
    def digits(*counts):
        return "".join(rng.choices("0123456789", k=rng.choice(counts)))

    decimals = rng.choice(["", *[mark + digits(*[1, 2, 3, 3, 4] * 4, 20, 21)] * 4])
    exponent = rng.choice([""] * 30 + ["e-5", "E+3", "e99", "e-99", "e-299", "e-500"])
    return rng.choice(["0", "", digits(1), digits(1, 2, 3), digits(4, 4, 5, 15, 16)]) + decimals + exponent


def formula(rng, symbols, depth=3):
    if not depth or rng.random() < 0.25:
        return rng.choice([*symbols, *symbols, "2", "0", "1.5", "z"])
    shapes = [
        "{} + {}",
        "{}-{}",
        "{}*{}",
        "{} / {}",
        "({})",
        "sqrt({})",
        "sum({})",
        "abs({})",
        "{}^2",
        "(-{})",
    ]
    return rng.choice(shapes).format(formula(rng, symbols, depth - 1), formula(rng, symbols, depth - 1))


def typed(rng, kind, symbols, marks):
    """Mostly a fair way of writing an answer of this kind, and often with a slip of the finger."""
    a, b = (rng.choice(["", "", "-", "−"]) + size(rng, rng.choice(marks)) for _ in range(2))
    p, q = (f"0{rng.choice(marks)}{rng.choice(['0', '001', '05', '050', '1', '25'])}" for _ in range(2))
    forms = {
        "number": [a, a, a, f"{a}%", f"{a} %", f"{a} or {b}"],
        "p-value": [
            a,
            p,
            f"p = {p}",
            f"<{p}",
            f"p > {p}",
            f"p<{a}",
            f"{p} < p < {q}",
            f"{a}<p<{b}",
            "1",
            "0",
        ],
        "interval": [
            a,
            f"[{a}; {b}]",
            f"({a};{b})",
            f"[{a}, {b}]",
            f"{a}, {b}",
            f"{a}; {b}",
            f"{a} ± {b}",
            f"{a}+/-{b}",
        ],
        "line": [a, f"y = {a} + {b}x", f"ŷ={a}-{b}*x", f"{a}x + {b}", f"y = {a} · x − {b}", f"{a} + {b} x"],
        "formula": [formula(rng, symbols)],
    }
    text = rng.choice(
        forms.get(kind, ["a", "b", "B", "z", "a, b", "b, b", "a,c", "none", "a, none", "reject"])
    )
    while rng.random() < 0.3:
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice(["", rng.choice(SLIPS)]) + text[at + rng.randint(0, 1) :]
    return text


@pytest.mark.parametrize(("language", "notation"), [("en", "b0-b1"), ("da", "a-b")])
def test_whatever_the_form_calls_answered_is_read(page, tmp_path, language, notation):
    toml = f'language = "{language}"\nnotation = "{notation}"\n'
    room = Classroom(tmp_path, toml + "".join(problem(exercise=name) for name in EXERCISES), count=1)
    sheet, rng = open_assignment(tmp_path).paper("s001").sheet, random.Random(1)
    page.goto((tmp_path / "handouts/s001/sheet.html").as_uri())
    kinds = {part.id: part.kind for part in sheet.parts}
    symbols = {part: page.locator(f'[id="hint-{part}"] code').all_inner_texts() for part in kinds}
    # Whole files, since the commas of one answer can bear on how another is read.
    habits = rng.choices([".", ",", ".,"], weights=(3, 1, 1) if language == "en" else (1, 2, 2), k=SHEETS)
    corpus = [{part: typed(rng, kinds[part], symbols[part], marks) for part in kinds} for marks in habits]
    vouched, refused = Counter(), []
    for text, answered in page.evaluate(IS_ANSWERED, corpus):
        answers = read_answers(read_lines(text).entries, sheet).by_part
        vouched.update(kinds[part] for part in answered)
        refused += [
            (kinds[part], answers[part].typed, str(getattr(answers[part].reading, "cause", "")))
            for part in answered
            if isinstance(answers[part].reading, Blank | Unreadable)
        ]
    assert not refused, "\n".join(map(str, refused[:20]))
    assert min(vouched[kind] for kind in kinds.values()) > 30

    # Nor does it cry wolf: every answer is fine as the worked solution prints it.
    ((_, answered),) = page.evaluate(IS_ANSWERED, [room.key("s001")])
    assert answered == list(kinds)
