from math import sqrt
from random import Random

import pytest

from grader.grading.results import StudentResult
from grader.marking.verdicts import PartResult
from grader.views.report.clusters import clusters, unexplained


def strays(count, answer, seed=1):
    rng = Random(seed)
    for i in range(count):
        key, other, n = rng.uniform(2, 90), rng.uniform(2, 90), rng.randint(8, 16)
        value = float(f"{answer(key=key, other=other, n=n, rng=rng):.4g}")
        part = PartResult("1.f", str(value), "wrong", 0, 1, numbers=(value,), key=(key,))
        sibling = PartResult("1.mse", "", "correct", 1, 1, key=(other,))
        yield unexplained(StudentResult(f"{seed}-{i}", "graded", 1, 2, parts=(part, sibling)), part, n)


def slip(key, rng, **_):
    return key * rng.uniform(0.4, 1.6)


@pytest.mark.parametrize(
    ("answer", "pattern"),
    [
        (lambda key, **_: key / 2, "0.5 times the right answer"),
        (lambda key, **_: -10 * key, "−10 times the right answer"),
        (lambda **_: 1.96, "1.96, whatever the data"),
        (lambda other, **_: other, "the right one for 1.mse"),
        (lambda key, **_: key**2, "the square of the right answer"),
        (lambda key, n, **_: key * sqrt(n), "the right answer times √n"),
    ],
)
def test_a_shared_error_is_found_among_slips(answer, pattern):
    (found,) = clusters([*strays(6, answer), *strays(20, slip, seed=2)])
    assert found.pattern == f"The answer is {pattern}"
    assert {member.student for member in found.members} >= {f"1-{i}" for i in range(6)}


@pytest.mark.parametrize("count", [0, 1, 10, 100, 3000])
def test_unrelated_slips_make_no_cluster(count):
    assert not list(clusters(list(strays(count, slip))))


def test_intervals_are_compared_by_width():
    parts = [
        PartResult("1.ci_b1", "", "wrong", 0, 1, numbers=(c - 3 * h, c + 3 * h), key=(c - h, c + h))
        for c, h in [(5, 1), (-2, 0.3), (40, 7)]
    ]
    found = [unexplained(StudentResult(str(i), "graded", 0, 1), part, 10) for i, part in enumerate(parts)]
    assert [cluster.pattern for cluster in clusters(found)] == ["The width is 3 times the right width"]
