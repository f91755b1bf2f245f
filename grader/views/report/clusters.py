"""Wrong answers that no named mistake explains, but that several students reached in the same way.

Students have different data, so their answers are compared by how each stands to its own key.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.grading.results import StudentResult
from grader.marking.verdicts import PartResult

ALIKE = 0.003  # the relative difference within which two answers are the same but for rounding
NEARBY = 0.15  # answers this near show how many would be alike by chance
CHANCE = 0.01  # how often a search of unrelated slips may find a cluster


@dataclass(frozen=True)
class Unexplained:
    """One unexplained answer, reduced to one number."""

    student: str
    part: PartResult
    subject: str  # what the number is: the answer, or an interval's width
    value: float
    key: float
    n: int
    other_keys: Mapping[str, float]  # of the problem's other parts


@dataclass(frozen=True)
class Cluster:
    part: str
    pattern: str
    members: tuple[Unexplained, ...]


Expected = Callable[[Unexplained], float]

_FACTORS: dict[str, Callable[[int], float]] = {
    "n": lambda n: n,
    "(n − 1)": lambda n: n - 1,
    "(n − 2)": lambda n: n - 2,
    "√n": math.sqrt,
    "√(n − 1)": lambda n: math.sqrt(n - 1),
    "√(n − 2)": lambda n: math.sqrt(n - 2),
    "n/(n − 1)": lambda n: n / (n - 1),
    "(n − 1)/(n − 2)": lambda n: (n - 1) / (n - 2),
}


def unexplained(student: StudentResult, part: PartResult, n: int) -> Unexplained | None:
    if part.verdict != "wrong" or part.mistake or part.score or not 0 < len(part.key) == len(part.numbers):
        return None
    problem = part.id.partition(".")[0] + "."
    if len(part.key) == 1:
        siblings = (p for p in student.parts if p.id.startswith(problem) and p is not part)
        others = {p.id: p.key[0] for p in siblings if len(p.key) == 1}
        return Unexplained(student.id, part, "answer", part.numbers[0], part.key[0], n, others)
    width, right_width = part.numbers[1] - part.numbers[0], part.key[1] - part.key[0]
    centred = abs(sum(part.numbers) - sum(part.key)) < 0.02 * right_width
    return Unexplained(student.id, part, "width", width, right_width, n, {}) if centred else None


def clusters(strays: Sequence[Unexplained]) -> Iterator[Cluster]:
    """Among one part's answers, largest first. Each answer joins one cluster at most."""
    left = list(strays)
    while len(left) > 1 and (best := max(_candidates(left), key=lambda c: len(c.members), default=None)):
        yield best
        taken = {member.student for member in best.members}
        left = [each for each in left if each.student not in taken]


def _candidates(strays: list[Unexplained]) -> Iterator[Cluster]:
    """The simplest explanations come first, and win a tie."""
    part, subject = strays[0].part.id, strays[0].subject
    right = f"the right {subject}"
    if found := _most_alike(strays, lambda each: each.key):
        yield Cluster(part, f"The {subject} is {found[0]:.3g} times {right}".replace("-", "−"), found[1])
    if found := _most_alike(strays, lambda _: 1):
        yield Cluster(part, f"The {subject} is {found[0]:.4g}, whatever the data".replace("-", "−"), found[1])
    for wording, expected in _patterns(strays, right):
        if found := _most_alike(strays, expected, at=1):
            yield Cluster(part, f"The {subject} is {wording}", found[1])


def _patterns(strays: list[Unexplained], right: str) -> Iterator[tuple[str, Expected]]:
    for other in dict.fromkeys(name for each in strays for name in each.other_keys):
        yield f"the right one for {other}", _key_of(other)
    yield f"the square of {right}", lambda each: each.key * each.key
    yield f"the square root of {right}", lambda each: math.sqrt(abs(each.key))
    yield f"1 divided by {right}", lambda each: each.key and 1 / each.key
    yield f"{right} plus 1", lambda each: each.key + 1
    yield f"{right} minus 1", lambda each: each.key - 1
    for name, factor in _FACTORS.items():
        yield f"{right} times {name}", _scaled(factor, 1)
        yield f"{right} divided by {f'({name})' if '/' in name else name}", _scaled(factor, -1)


def _key_of(part: str) -> Expected:
    return lambda each: each.other_keys.get(part, 0)


def _scaled(factor: Callable[[int], float], power: int) -> Expected:
    return lambda each: each.key * factor(each.n) ** power if each.n > 2 else 0


def _most_alike(
    strays: list[Unexplained], expected: Expected, at: float | None = None
) -> tuple[float, tuple[Unexplained, ...]] | None:
    """The ratio to `expected` that the most answers share, if chance does not explain so many."""
    pairs = [(each.value / base, each) for each in strays if (base := expected(each))]
    pairs = sorted((pair for pair in pairs if math.isfinite(pair[0])), key=lambda pair: pair[0])
    ratios = [ratio for ratio, _ in pairs]

    def within(centre: float, share: float) -> range:
        reach = abs(centre) * share
        return range(bisect_left(ratios, centre - reach), bisect_right(ratios, centre + reach))

    best = range(0)
    for centre in ratios if at is None else [at]:
        alike = within(centre, ALIKE)
        if len(alike) > max(len(best), 1):
            # The more crowded side counts, or the edge of a spread of slips would pass for a crowd.
            nearby = within(centre, NEARBY)
            neighbours = 2 * max(alike.start - nearby.start, nearby.stop - alike.stop)
            by_chance = (neighbours + 0.5) * ALIKE / NEARBY
            # Where the ratio is free, any answer could have started the crowd, and the rest join it.
            tries, joined = (len(ratios), len(alike) - 1) if at is None else (len(_FACTORS), len(alike))
            best = alike if tries * _poisson_tail(joined, by_chance) <= CHANCE else best
    if not best:
        return None
    members = sorted((pairs[place][1] for place in best), key=lambda each: each.student)
    return ratios[best[len(best) // 2]], tuple(members)


def _poisson_tail(count: int, mean: float) -> float:
    """An upper bound on the chance of `count` or more."""
    if count <= mean:
        return 1
    exactly = math.exp(count * math.log(mean) - mean - math.lgamma(count + 1))
    return exactly / (1 - mean / (count + 1))
