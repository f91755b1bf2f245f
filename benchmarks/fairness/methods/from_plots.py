"""Exercises whose numbers are read off a plot."""

import re
from collections.abc import Callable
from dataclasses import replace

from benchmarks.fairness.handout import NUMBER, Handout, plain
from benchmarks.fairness.methods.common import conclusion, settings, solves
from benchmarks.fairness.textbook import decision
from benchmarks.fairness.working import Method, Route, Routes


def _axis(sheet: Handout, anchor: str, along: str) -> Callable[[float], float]:
    """The value at each position in the picture, by the labels."""
    (labels,) = re.findall(rf'<g [^>]*text-anchor="{anchor}">(.*?)</g>', sheet.html, re.S)
    ticks = [
        (float(at), float(plain(text))) for at, text in re.findall(rf' {along}="(.*?)".*?>(.*?)<', labels)
    ]
    (start, low), (end, high) = ticks[0], ticks[-1]
    return lambda at: low + (at - start) * (high - low) / (end - start)


@solves("read-graph")
def read_graph(sheet: Handout) -> Method:
    axes = _axis(sheet, "middle", "x"), _axis(sheet, "end", "y")
    ends = re.findall(r'<polyline points="(\S+),(\S+) (\S+),(\S+)"', sheet.html)[0]
    x1, y1, x2, y2 = (axis(float(at)) for axis, at in zip(axes * 2, ends, strict=True))
    slope, (x0,) = (y2 - y1) / (x2 - x1), sheet.find(" is #", "height")

    def read(part: str, value: float) -> Route:
        (within,) = sheet.find("within #", part)
        return lambda w: w.by_eye(value, within)

    drawn = {"intercept": y1 - slope * x1, "slope": slope, "height": y1 + slope * (x0 - x1)}
    routes = {part: read(part, value) for part, value in drawn.items()}
    return Method(routes, mistakes={"slope": {"run over rise": lambda w: 1 / w["slope"]}})


@solves("check-conditions")
def check_conditions(sheet: Handout) -> Method:
    box_plot = replace(sheet, html=sheet.html.partition("<title>Box plot")[2])
    low, high = map(float, re.findall(r'<path d="M\S+ ([\d.]+)V([\d.]+)h', box_plot.html)[0])
    height, (within,) = _axis(box_plot, "end", "y"), sheet.find("within #", "box_length")
    return Method({"box_length": lambda w: w.by_eye(height(high) - height(low), within)})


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
        "p": {
            "share": lambda w: sum(beyond) / sum(counts.values()),
            "the data as one more shuffle": lambda w: (sum(beyond) + 1) / (sum(counts.values()) + 1),
        },
        "decision": decision("p"),
        **conclusion("decision"),
    }
    return Method(routes, settings(sheet))
