"""Exercises whose numbers are read off a plot."""

import re
from collections.abc import Callable

from benchmarks.fairness.handout import NUMBER, Handout, plain
from benchmarks.fairness.methods.common import conclusion, settings, solves
from benchmarks.fairness.textbook import decision
from benchmarks.fairness.working import Method, Route, Routes


def _axis(sheet: Handout, anchor: str, along: str) -> tuple[Callable[[float], float], float]:
    """The value at each position in the picture, and the step from one label to the next."""
    (labels,) = re.findall(rf'<g [^>]*text-anchor="{anchor}">(.*?)</g>', sheet.html, re.S)
    ticks = [
        (float(at), float(plain(text))) for at, text in re.findall(rf' {along}="(.*?)".*?>(.*?)<', labels)
    ]
    (start, low), (end, high) = ticks[0], ticks[-1]
    return lambda at: low + (at - start) * (high - low) / (end - start), (high - low) / (len(ticks) - 1)


@solves("read-graph")
def read_graph(sheet: Handout) -> Method:
    (x_at, _), (y_at, step) = _axis(sheet, "middle", "x"), _axis(sheet, "end", "y")
    ends = re.findall(r'<polyline points="(\S+),(\S+) (\S+),(\S+)"', sheet.html)[0]
    x1, y1, x2, y2 = (scale(float(at)) for scale, at in zip((x_at, y_at) * 2, ends, strict=True))

    def height(x: float) -> Route:
        # The labelled lines are two squares apart.
        return lambda w: w.by_eye(y1 + (x - x1) * (y2 - y1) / (x2 - x1), step / 2)

    routes: Routes = {
        "intercept": height(0),
        "slope": lambda w: (w.by_eye(y2, step / 2) - w.by_eye(y1, step / 2)) / (x2 - x1),
        "height": height(sheet.find(" is #", "height")[0]),
    }
    return Method(routes, mistakes={"slope": {"run over rise": lambda w: 1 / w["slope"]}})


@solves("permutation-test")
def permutation_test(sheet: Handout) -> Method:
    (slope,) = sheet.find("has the slope #")
    bars = [map(float, bar) for bar in re.findall(rf"({NUMBER}) … ({NUMBER}): (\d+)", sheet.text)]
    counts = {(low + high) / 2: count for low, high, count in bars}
    side = {"less": -1, "greater": 1}.get(sheet.settings["alternative"])
    beyond = [
        n for mid, n in counts.items() if (side * mid > side * slope if side else abs(mid) > abs(slope))
    ]
    routes: Routes = {
        "p": lambda w: sum(beyond) / sum(counts.values()),
        "decision": decision("p"),
        **conclusion("decision"),
    }
    return Method(routes, settings(sheet))
