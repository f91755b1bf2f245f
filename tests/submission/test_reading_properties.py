"""What holds for every answer, on seeded random ones."""

import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fuzz_answers import damaged
from grader.language import Language
from grader.submission.answers import Entry, Interval, Reading, Unreadable
from grader.submission.describe import describe
from grader.submission.reading import read_answers
from tests.submission.reading_support import PARTS, SHEET, answer

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)

DANISH = replace(SHEET, language="da")
numerals = st.builds(
    lambda digits, places: f"{Decimal(digits).scaleb(-places):f}",
    st.integers(-(10**7), 10**7),
    st.integers(1, 7),
)
marks = st.sampled_from(".,")


@seeded
@given(
    numerals,
    marks,
    st.sampled_from(["", "≈ ", "ca. ", "[1] ", "b1 = ", "70/3 = "]),
    st.sampled_from(["", ".", " cm²", " kg/m2", " (rounded)", " # 1.5"]),
)
def test_words_around_a_number_never_change_it(numeral, mark, before, after):
    typed = before + numeral.replace(".", mark).replace("-", "−") + after
    assert answer("b1", typed, DANISH).reading == answer("b1", numeral).reading
    assert answer("b1", numeral).reading.value == Fraction(numeral)


@seeded
@given(
    numerals,
    numerals,
    marks,
    st.sampled_from(
        ["[{}; {}]", "({},{})", "{}, {}", "{} {}", "{}-{}", "{} – {}", "{} til {}", "{} < β < {}"]
    ),
)
def test_an_interval_is_read_right_or_not_at_all(first, second, mark, form):
    low, high = sorted([first, second], key=Fraction)
    reading = answer("ci_b1", form.format(low, high).replace(".", mark), DANISH).reading
    if isinstance(reading, Unreadable):
        assert (form, mark) == ("({},{})", ",")
    else:
        assert reading == Interval(answer("b1", low).reading, answer("b1", high).reading)


@seeded
@given(numerals, numerals, st.sampled_from(["en", "da"]))
def test_a_description_reads_back_as_the_same_answer(first, second, code):
    sheet = replace(SHEET, language=code)
    for name, typed in ("b1", first), ("ci_b1", f"[{first}; {second}]"), ("line", f"{first} + {second}x"):
        reading = answer(name, typed, sheet).reading
        assert answer(name, describe(reading, Language(code)), sheet).reading == reading


def assert_every_part_is_read(text):
    entries = [Entry(part.id, text, line) for line, part in enumerate(PARTS, 1)]
    answers = read_answers([*entries, Entry(text, text, 99)], SHEET)
    assert list(answers.by_part) == [part.id for part in PARTS]
    for each in answers.by_part.values():
        assert isinstance(each.reading, Reading)
        assert describe(each.reading, Language())


@seeded
@given(st.text())
def test_any_text_gets_a_reading(text):
    assert_every_part_is_read(text)


def test_a_damaged_answer_gets_a_reading():
    draw = random.Random(1)
    for _ in range(300):
        assert_every_part_is_read(damaged(draw))
