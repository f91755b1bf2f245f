"""The kinds of student. Each answers any exercise's sheet, and says what the marks should then be.

A student returns None where the sheet leaves no room for their error, as when it has no data to miscopy.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import isclose, log10
from random import Random

from benchmarks.fairness import slips
from benchmarks.fairness.answers import Answer, written
from benchmarks.fairness.habits import TOO_FEW_DIGITS, Digits, Habits
from benchmarks.fairness.handout import Rows, is_number
from benchmarks.fairness.task import CANNOT_GO_ON, Task
from benchmarks.fairness.working import BASE, Impossible, NoWay, Value, Working, is_count, is_critical

UNMOVED = 0.0005  # an answer this near the key is right, whatever led to it
MISTAKE_SHOWS = 0.005  # drawn data are chosen so that no named mistake lands this near the key
WIDEST_HONEST = 0.05  # and so that correct work strays no further than this
FAR = 0.08
ENOUGH_TO_TELL = 3  # so many answers that are surely wrong determine their cause
ENOUGH_TO_TRACE = 4  # and so many a classmate, if `ENOUGH_TO_TELL` of them follow from no other


@dataclass(frozen=True)
class Attempt:
    answers: Mapping[str, Answer]
    work: Working
    where: str = ""  # the sort of error, by which failures are grouped
    error: str = ""
    cost: tuple[float, float] | None = None  # the least and most parts that it should cost
    causes: tuple[str, ...] = ()  # the kinds or codes of cause that would be true of it
    evident: bool = False  # the answers determine the cause
    rows: tuple[int, ...] = ()  # where the data were entered wrongly
    undeserving: tuple[str, ...] = ()  # parts that should earn nothing


Student = Callable[[Task, Random], Attempt | None]


def attempt(student: Student, task: Task, rng: Random) -> Attempt | None:
    """A student who cannot go on starts again."""
    for _ in range(25):
        with suppress(*CANNOT_GO_ON):
            return student(task, rng)
    return None


def correct(task: Task, rng: Random) -> Attempt:
    work = task.correct_work(rng)
    return Attempt(task.answers(work), work, work.habits.tool, cost=(0, 0))


def _one_cause(task: Task, right: Working, work: Working, where: str, error: str, *causes: str) -> Attempt:
    """One part if an answer is surely wrong, nothing if none has moved, and in between at most one."""
    answers, otherwise = task.answers(work), task.answers(right)
    moved = [
        part
        for part, answer in answers.items()
        if answer.typed != otherwise[part].typed and task.distance(part, answer.numbers) > UNMOVED
    ]
    wrong = [part for part in moved if task.is_surely_wrong(part, answers[part])]
    least = min(_least(task, part) for part in moved) if wrong else 0
    evident = len(set(wrong) & set(task.measured)) >= ENOUGH_TO_TELL
    return Attempt(answers, work, where, error, (least, float(bool(moved))), causes, evident)


def _least(task: Task, part: str) -> float:
    """A line's intercept and slope are half a part each."""
    return 0.5 if task.handout.kinds[part] == "line" else 1


def _unasked(task: Task, work: Working) -> list[str]:
    used = work.behind(*task.parts)
    unasked = [name for name in work.taken if name in used and name not in task.parts]
    return [name for name in unasked if not name.startswith("reject")]


def _slipped(task: Task, work: Working, quantity: str, rng: Random) -> tuple[str, Value]:
    right = work.value(quantity)
    if options := task.handout.options.get(quantity):
        return "another option", (rng.choice([at for at in range(len(options)) if at != right[0]]),)
    how, numbers, at = rng.choice(list(slips.SLIPS)), list(right), rng.randrange(len(right))
    if is_count(quantity):
        how, numbers[at] = "miscounted", right[at] + rng.choice([-2, -1, 1, 2])
    else:
        numbers[at] = float(Digits(4).of(slips.SLIPS[how](right[at], rng)))
    value = tuple(numbers)
    if not task.is_possible(quantity, value) or task.distance(quantity, value, right) < 0.001:
        raise Impossible
    return how, value


def slip(task: Task, rng: Random, *, asked: bool) -> Attempt | None:
    right = task.correct_work(rng)
    if not (quantities := task.parts if asked else [q for q in _unasked(task, right) if q != BASE]):
        return None
    quantity = rng.choice(quantities)
    how, value = _slipped(task, right, quantity, rng)
    work = task.worked(right.habits, {quantity: value})
    error = f"{quantity} = {_shown(value)} for {_shown(right.value(quantity))} ({how})"
    # Any number can be reached by a slip, and some of them by a named mistake too.
    return _one_cause(task, right, work, quantity, error, "slip", "unasked", "mistake")


def _shown(value: Value) -> str:
    return ", ".join(f"{number:.6g}" for number in value)


def _mistaken(task: Task, work: Working, quantity: str, rng: Random) -> tuple[str, Value]:
    name, route = rng.choice(list(task.method.mistakes[quantity].items()))
    try:
        result = route(task.worked(work.habits, work.wrong))
    except NoWay:
        raise Impossible from None
    value = result if isinstance(result, tuple) else (result,)
    same = task.distance(quantity, value, work.value(quantity)) < 0.001
    if same or not task.is_possible(quantity, value, above_1=True):
        raise Impossible
    return name, value


def mistake(task: Task, rng: Random, *, asked: bool) -> Attempt | None:
    """At an asked part it is carried on, or in one case of three is in that answer alone."""
    right = task.correct_work(rng)
    quantities = [q for q in (task.parts if asked else _unasked(task, right)) if q in task.method.mistakes]
    if not quantities:
        return None
    quantity = rng.choice(quantities)
    name, value = _mistaken(task, right, quantity, rng)
    wrong = {quantity: value}
    if alone := asked and rng.random() < 1 / 3:
        wrong = {part: right.value(part) for part in right.taken} | wrong
    work = task.worked(right.habits, wrong)
    work.wrong = {quantity: value}  # the values that were held at their right ones are no errors
    where = f"{quantity}: {name}"
    error = f"{where}, {_shown(value)}{', not carried on' * alone}"
    done = _one_cause(task, right, work, where, error, "mistake", "other-problem")
    if not asked:
        return done
    answer = done.answers[quantity]
    if (
        task.handout.kinds[quantity] == "p-value"
        and not any(answer.numbers)
        and task.keys[quantity][0] < 0.0005
    ):
        return replace(done, cost=(0, 0), evident=False)  # 0.000 is the right p-value to three decimals
    shows = task.drawn and task.distance(quantity, answer.numbers) > MISTAKE_SHOWS
    if shows or task.is_surely_wrong(quantity, answer):
        return replace(done, cost=(_least(task, quantity), 1), evident=True, undeserving=(quantity,))
    return done


def data_slip(task: Task, rng: Random, *, enter: Callable[[Rows, Random], slips.Entered]) -> Attempt | None:
    if not task.handout.rows:
        return None
    right = task.correct_work(rng)
    rows, at = enter(task.handout.rows, rng)
    work = replace(task, handout=replace(task.handout, rows=rows)).worked(right.habits)
    entered = f" as {rows[at[0] - 1]}" if len(rows) == len(task.handout.rows) else ""
    error = f"{enter.__name__}: row {at[0]} {task.handout.rows[at[0] - 1]}{entered}"
    done = replace(_one_cause(task, right, work, "", error, "data"), rows=at)
    if enter is slips.value_miscopied and done.evident:
        # One number cannot single out one of hundreds of typos.
        return replace(done, evident=task.independent(done.answers, work.taken) > 1)
    return done


def _with_given(task: Task, changed: Mapping[str, float], rows: Rows | None = None) -> Task:
    method = replace(task.method, given={**task.method.given, **changed})
    return replace(task, method=method, handout=replace(task.handout, rows=rows or task.handout.rows))


def _given(task: Task, work: Working) -> dict[str, float]:
    """The printed numbers that the work used."""
    used = work.behind(*task.parts)
    return {name: value for name, value in task.method.given.items() if name in used}


def summary_miscopied(task: Task, rng: Random) -> Attempt | None:
    right = task.correct_work(rng)
    given = {name: value for name, value in _given(task, right).items() if value}
    if not (names := [name for name in given if name not in ("level", "alpha")]):
        return None
    name = rng.choice(names)
    value = float(slips.miscopied(f"{given[name]:.10g}", rng))
    if not task.is_possible(name, (value,)) or (is_count(name) and not value.is_integer()):
        raise Impossible
    work = _with_given(task, {name: value}).worked(right.habits)
    error = f"{name} read as {value:g} for {given[name]:g}"
    causes = ["data", "unasked", "slip", "mistake"]
    if value / given[name] > 0 and isclose(abs(log10(value / given[name])), 1):
        causes.append("other_units")  # which can give the very same answers as a moved point
    return _one_cause(task, right, work, name, error, *causes)


def swapped(task: Task, rng: Random) -> Attempt | None:
    right, given = task.correct_work(rng), task.method.given
    both_known = len(task.handout.header) == 2 or "sd_y" in given
    if task.method.slope not in right.taken or "k" in right.taken or not both_known:
        return None
    mirror = {"x_mean": "y_mean", "y_mean": "x_mean", "sd_x": "sd_y", "sd_y": "sd_x"}
    changed = {name: given[other] for name, other in mirror.items() if other in given}
    work = _with_given(task, changed, tuple(row[::-1] for row in task.handout.rows)).worked(right.habits)
    return _one_cause(task, right, work, "", "x and y swapped", "x_y_swapped")


def other_level(task: Task, rng: Random) -> Attempt | None:
    right = task.correct_work(rng)
    if not (level := _given(task, right).get("level")):
        return None
    other = rng.choice([usual for usual in (0.9, 0.95, 0.99) if usual != level])
    work = _with_given(task, {"level": other}).worked(right.habits)
    # 90 % for 95 % is also the one-sided quantile, which is a named mistake.
    return _one_cause(task, right, work, "", f"level {other} for {level}", "other_level", "mistake")


def other_units(task: Task, rng: Random) -> Attempt | None:
    right, rows = task.correct_work(rng), task.handout.rows
    given, units = _given(task, right), task.method.units
    if not units or given.keys() - units.keys():
        return None
    axes = [
        axis
        for axis in (0, 1, 1)
        if (is_number(rows[0][-axis]) if rows else any(units[name][axis] for name in given))
    ]
    if not axes:
        return None
    axis, factor = rng.choice(axes), rng.choice([1000, 1000, 0.001, 100, 0.01])
    changed = {name: value * factor ** units[name][axis] for name, value in given.items()}
    at = len(rows[0]) - 1 if rows and axis else 0
    rows = tuple((*row[:at], f"{float(row[at]) * factor:.12g}", *row[at + 1 :]) for row in rows)
    work = _with_given(task, changed, rows).worked(right.habits)
    return _one_cause(task, right, work, "xy"[axis], f"{'xy'[axis]} times {factor:g}", "other_units")


def too_few_digits(task: Task, rng: Random, *, carried: bool) -> Attempt:
    right, digits = task.correct_work(rng), rng.choice(TOO_FEW_DIGITS)
    habits = replace(right.habits, typed=digits)
    if carried:
        habits = replace(habits, tool="hand", kept=(digits,), named=1, unnamed=rng.choice([0, 1]))
    done = _one_cause(task, right, task.worked(habits), str(digits), str(digits), "digits")
    assert done.cost
    return replace(done, cost=(0, done.cost[1] * (1 if carried else 0.5)))


def _with_errors(task: Task, rng: Random, parts: list[str]) -> tuple[Working, str, int]:
    """Each part gets a slip or named mistake that is carried on. Also counts the causes that surely show.

    One mistake in two parts is one cause, and two wrong counts can come of one miscount.
    """
    work, errors, sure = task.correct_work(rng), [], set()
    for part in sorted(parts, key=list(work.taken).index):
        named = part in task.method.mistakes and rng.random() < 0.25
        how, value = (_mistaken if named else _slipped)(task, work, part, rng)
        answer = written(work, part, value, in_full=True)
        if task.is_surely_wrong(part, answer) and task.is_surely_wrong(part, answer, work.value(part)):
            sure.add("a miscount" if is_count(part) else how if named or how == "sign" else part)
        errors.append(f"{part} = {_shown(value)} for {_shown(work.value(part))} ({how})")
        work = task.worked(work.habits, {**work.wrong, part: value})
    return work, "; ".join(errors), len(sure)


def two_slips(task: Task, rng: Random) -> Attempt | None:
    if len(task.measured) < 2:
        return None
    parts = rng.sample(task.numeric, 2)
    work, error, sure = _with_errors(task, rng, parts)
    least = sum(sorted(_least(task, part) for part in parts)[:sure])
    return Attempt(task.answers(work), work, "", error, (least, 2))


def weak(task: Task, rng: Random) -> Attempt | None:
    """Three to five slips, and perhaps the last parts left blank."""
    if len(task.parts) < 6:
        return None
    work, error, _ = _with_errors(task, rng, rng.sample(task.parts, rng.randint(3, 5)))
    finished = list(task.answers(work).items())[: len(task.parts) - rng.choice([0, 0, 1, 3])]
    return Attempt(dict(finished), work, "", error)


def _invented(task: Task, work: Working, part: str, rng: Random) -> Answer:
    """Within a factor of 2 of what the work gives; for an interval, its centre and margin are."""
    near, kind = work.value(part), task.handout.kinds[part]
    if options := task.handout.options.get(part):
        return written(work, part, (rng.randrange(len(options)),))
    for _ in range(100 if any(near) else 0):  # no factor makes a guess of 0
        factors = [2 ** rng.uniform(-1, 1) for _ in near]
        value = tuple(number * factor for number, factor in zip(near, factors, strict=True))
        if kind == "interval":
            centre, margin = factors[0] * sum(near) / 2, factors[1] * (near[1] - near[0]) / 2
            value = centre - margin, centre + margin
        if task.is_possible(part, value):
            return written(work, part, value, in_full=True)
    raise Impossible


def guesser(task: Task, rng: Random) -> Attempt:
    work = task.worked(Habits(typed=Digits(rng.choice([3, 4, 4]))))
    answers = {part: _invented(task, work, part, rng) for part in task.parts}
    return Attempt(answers, work, undeserving=tuple(task.measured))


def slip_then_guess(task: Task, rng: Random) -> Attempt | None:
    """Works on from a slip for a while, and then guesses the other parts or leaves them blank."""
    if len(task.measured) < 2:
        return None
    slipped = rng.choice(task.measured[:-1])
    work, error, _ = _with_errors(task, rng, [slipped])
    later = task.parts[task.parts.index(slipped) + 1 :]
    given_up = later[rng.choice([0, rng.randrange(len(later))]) :]
    guesses = {part: _invented(task, work, part, rng) for part in given_up if rng.random() < 0.7}
    answers = {part: answer for part, answer in task.answers(work).items() if part not in given_up}
    invented = tuple(part for part in guesses if part in task.measured)
    return Attempt(
        answers | guesses, work, "", f"{error}; guessed {', '.join(guesses)}", undeserving=invented
    )


def far_off(task: Task, rng: Random) -> Attempt | None:
    """One answer, or all, 8 % from the key: for an interval, both its ends or its width."""
    if not (parts := [p for p in task.measured if task.spread[p] < WIDEST_HONEST / (1 if task.drawn else 3)]):
        return None
    wrong, work = {}, task.worked(Habits(typed=Digits(6)))
    for part in parts if rng.random() < 0.5 else [rng.choice(parts)]:
        key, factor = task.keys[part], 1 + rng.choice([-FAR, FAR])
        centre = sum(key) / 2 if task.handout.kinds[part] == "interval" and rng.random() < 0.5 else 0
        if any(key):
            wrong[part] = written(work, part, tuple(centre + (number - centre) * factor for number in key))
    return Attempt(
        task.answers(work) | wrong, work, "", f"8 % off: {', '.join(wrong)}", undeserving=tuple(wrong)
    )


def copier(task: Task, rng: Random, *, source: Task) -> Attempt | None:
    """Hands in correct work on a classmate's sheet."""
    if (source.handout.rows, source.method.given) == (task.handout.rows, task.method.given):
        return None
    work = source.correct_work(rng)
    answers = {part: answer for part, answer in source.answers(work).items() if part in task.parts}
    own = tuple(part for part in task.measured if part in answers and not is_critical(part))
    evident = sum(task.is_surely_wrong(part, answers[part]) for part in own) >= ENOUGH_TO_TRACE
    evident = evident and task.independent(answers, work.taken) >= ENOUGH_TO_TELL
    if not own:
        return None
    # A wrong statistic and the p-value that follows from it are just what an honest slip gives.
    undeserving = own if len(own) >= ENOUGH_TO_TELL else ()
    return Attempt(answers, work, "", source.handout.student, evident=evident, undeserving=undeserving)


DATA_SLIPS: dict[str, Student] = {
    enter.__name__.replace("_", "-"): partial(data_slip, enter=enter)
    for enter in (
        *(slips.value_miscopied, slips.values_out_of_step),
        *(slips.row_skipped, slips.row_twice, slips.first_row_as_header),
    )
}

STUDENTS: dict[str, Student] = {
    "correct": correct,
    "mistake": partial(mistake, asked=True),
    "slip": partial(slip, asked=True),
    "unasked-mistake": partial(mistake, asked=False),
    "unasked-slip": partial(slip, asked=False),
    **DATA_SLIPS,
    "summary-miscopied": summary_miscopied,
    "swapped": swapped,
    "other-level": other_level,
    "other-units": other_units,
    "digits-typed": partial(too_few_digits, carried=False),
    "digits-carried": partial(too_few_digits, carried=True),
    "two-slips": two_slips,
    "weak": weak,
    "guesser": guesser,
    "slip-then-guess": slip_then_guess,
    "far-off": far_off,
}
KINDS = (*STUDENTS, "copier")


def answer(kind: str, task: Task, classmate: Task, rng: Random) -> Attempt | None:
    return attempt(partial(copier, source=classmate) if kind == "copier" else STUDENTS[kind], task, rng)
