"""The kinds of student. Each turns a handout into a sheet of answers, and says what is wrong with it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from benchmarks.fairness.answers import Answer, Value, check_possible, start, values, written
from benchmarks.fairness.handout import Handout
from benchmarks.fairness.mistakes import MISTAKES
from benchmarks.fairness.working import Habits, Impossible, random_habits, rounded

FAR = 0.08  # an answer this far from the key is wrong beyond doubt


@dataclass(frozen=True)
class Attempt:
    answers: Mapping[str, Answer]
    habits: Habits
    routes: Mapping[str, str]
    wrong: tuple[str, ...] = ()  # the parts where an error was made
    error: str = ""


Student = Callable[[Handout, Random], Attempt]


def exact(handout: Handout) -> dict[str, Value]:
    return values(start(handout, Habits()))


def distance(value: Value, key: Value) -> float:
    """The largest relative error among an answer's numbers."""
    return max(abs(a - b) / (abs(b) or 1e-9) for a, b in zip(value, key, strict=True))


def _attempt(
    handout: Handout, habits: Habits, wrong: Mapping[str, Value], error: str = "", *, carried: bool = True
) -> Attempt:
    work = start(handout, habits, wrong if carried else {})
    answers = {}
    for part, value in (values(work) | dict(wrong)).items():
        kind = handout.kinds[part]
        check_possible(part, value, kind)
        # A wrong p-value is given as a number: its bracket could be the right one.
        style = replace(habits, table_p=False) if part in wrong else habits
        answers[part] = written(part, value, kind, style)
    return Attempt(answers, habits, work.taken, tuple(wrong), error)


def persistent(student: Student) -> Student:
    """A student who reaches an impossible result starts again."""

    def attempt(handout: Handout, rng: Random) -> Attempt:
        while True:
            with suppress(Impossible):
                return student(handout, rng)

    return attempt


@persistent
def honest(handout: Handout, rng: Random) -> Attempt:
    return _attempt(handout, random_habits(rng), {})


def _mistaken(handout: Handout, rng: Random, *, carried: bool) -> Attempt:
    mistake = rng.choice([m for m in MISTAKES if {m.part, m.needs or m.part} <= set(handout.kinds)])
    habits = random_habits(rng)
    work = start(handout, habits)
    right = values(work)
    wrong = {mistake.part: mistake.value(work)}
    if mistake.exchanged and mistake.needs:
        wrong[mistake.needs] = right[mistake.part]
    attempt = _attempt(handout, habits, wrong, f"{mistake.part}: {mistake.name}", carried=carried)
    # SSR given for SSE, and then SST − SSE for SSR, is the very sheet of someone who exchanged the two.
    exchanged = carried and mistake.part == "sse" and attempt.routes.get("ssr") == "SST − SSE"
    return replace(attempt, wrong=("ssr", "sse")) if exchanged else attempt


@persistent
def mistake_carried(handout: Handout, rng: Random) -> Attempt:
    return _mistaken(handout, rng, carried=True)


@persistent
def mistake_alone(handout: Handout, rng: Random) -> Attempt:
    return _mistaken(handout, rng, carried=False)


def _miscopied(number: float, rng: Random, *, transposed: bool) -> float:
    mantissa, _, exponent = f"{abs(number):.3e}".partition("e")
    digits, at = list(mantissa.replace(".", "")), rng.randrange(3)
    if transposed:
        digits[at : at + 2] = digits[at + 1], digits[at]
    else:
        digits[at] = rng.choice("123456789")
    return float(f"{'-' * (number < 0)}{''.join(digits)}e{int(exponent) - 3}")


_SLIPS: dict[str, Callable[[float, Random], float]] = {
    "1 to 8 % off": lambda number, rng: number * (1 + rng.choice([-1, 1]) * rng.uniform(0.01, FAR)),
    "8 to 60 % off": lambda number, rng: number * (1 + rng.choice([-1, 1]) * rng.uniform(FAR, 0.6)),
    "a factor of 2 to 5": lambda number, rng: number * rng.uniform(2, 5) ** rng.choice([-1, 1]),
    "decimal point": lambda number, rng: number * rng.choice([0.1, 10]),
    "sign": lambda number, _: -number,
    "digits transposed": lambda number, rng: _miscopied(number, rng, transposed=True),
    "one digit": lambda number, rng: _miscopied(number, rng, transposed=False),
}


def _slip(handout: Handout, part: str, right: Value, rng: Random) -> tuple[str, Value]:
    if handout.kinds[part] == "decision":
        return "the other decision", (1 - right[0],)
    if part.startswith("df_"):
        return "miscounted", (right[0] + rng.choice([-2, -1, 1, 2]),)
    name, numbers, at = rng.choice(list(_SLIPS)), list(right), rng.randrange(len(right))
    numbers[at] = float(rounded(_SLIPS[name](numbers[at], rng), 4))
    backwards = handout.kinds[part] == "interval" and numbers[0] >= numbers[1]
    # A slip to 1 makes the next step trivial, which by the rules earns nothing.
    if distance(tuple(numbers), right) < 0.001 or backwards or abs(numbers[at]) == 1:
        raise Impossible
    return name, tuple(numbers)


def _slipping(handout: Handout, rng: Random, slips: int) -> Attempt:
    habits, parts = random_habits(rng), list(handout.kinds)
    wrong: dict[str, Value] = {}
    errors = []
    for part in sorted(rng.sample(parts, slips), key=parts.index):
        name, wrong[part] = _slip(handout, part, values(start(handout, habits, wrong))[part], rng)
        errors.append(f"{part}: {name}")
    return _attempt(handout, habits, wrong, "; ".join(errors))


@persistent
def one_slip(handout: Handout, rng: Random) -> Attempt:
    return _slipping(handout, rng, 1)


@persistent
def weak(handout: Handout, rng: Random) -> Attempt:
    """Several slips, each carried through, and perhaps the last parts left blank."""
    attempt = _slipping(handout, rng, rng.randint(2, 5))
    finished = list(attempt.answers.items())[: len(attempt.answers) - rng.choice([0, 0, 1, 3])]
    return replace(attempt, answers=dict(finished))


def _far_off(key: Value, kind: str, rng: Random) -> Value:
    factor = 1 + rng.choice([-FAR, FAR])
    if kind == "interval" and rng.random() < 0.5:
        centre = (key[0] + key[1]) / 2
        return tuple(centre + (end - centre) * factor for end in key)
    return tuple(number * factor for number in key)


@persistent
def far_off(handout: Handout, rng: Random) -> Attempt:
    """One answer, or all, 8 % from the key: for an interval, both its ends or its width."""
    keys = exact(handout)
    parts = [
        part for part, kind in handout.kinds.items() if kind != "decision" and not part.startswith("df_")
    ]
    chosen = parts if rng.random() < 0.5 else [rng.choice(parts)]
    wrong = {part: _far_off(keys[part], handout.kinds[part], rng) for part in chosen}
    return _attempt(handout, Habits(figures=(6,)), wrong, "8 % off", carried=False)
