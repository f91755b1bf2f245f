import math
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.language import Language
from grader.models.exhibits import Bar, BoxAndWhiskers, CellToFill, Curve, Group, Listing, Plot, Table
from grader.views.exhibits import exhibit_html
from grader.views.plots.axes import fitted_axis
from grader.views.plots.figure import plot_svg

HOSTILE = "<script>alert(1)</script> & \x1b[31m"


def drawn(language="en", **fields):
    return ElementTree.fromstring(
        plot_svg(Plot("caption", "described", "x", "y", **fields), Language(language))
    )


def texts(svg):
    return [element.text for element in svg.iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("values", "options", "labels"),
    [
        ([0, 10], {}, "0 2 4 6 8 10"),
        ([-0.31, 0.29], {}, "-0.3 -0.2 -0.1 0.0 0.1 0.2 0.3"),
        ([1, 3], {"whole": True}, "1 2 3"),
        ([1000.01, 1000.04], {}, "1000.010 1000.015 1000.020 1000.025 1000.030 1000.035 1000.040"),
        ([0, 3e-7], {"limits": (0, 3e-7), "grid": 1e-7}, "0 1e-07 2e-07 3e-07"),
        ([], {"limits": (0, 1.5), "grid": 0.25}, "0.0 0.5 1.0 1.5"),
        ([], {"limits": (0, 12), "grid": 3}, "0 3 6 9 12"),
    ],
)
def test_ticks(values, options, labels):
    assert " ".join(fitted_axis(values, 7, **options).labels()) == labels


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e100, 1e100).filter(lambda v: not 0 < abs(v) < 1e-100), min_size=1, max_size=4))
def test_an_axis_holds_its_values_and_labels_its_ticks_truly(values):
    axis = fitted_axis(values, 7)
    assert all(0 < axis.share(value) < 1 for value in values)
    assert 2 <= len(axis.ticks) <= 8
    for tick, label in zip(axis.ticks, axis.labels(), strict=True):
        assert axis.share(float(label)) == pytest.approx(axis.share(tick), abs=0.005)


def test_a_point_lies_where_the_ticks_say():
    svg = drawn(points=((4, 30),), x_limits=(0, 10), y_limits=(20, 50), grid=(1, 5))
    labels = {element.text: element for element in svg.iterfind(".//{*}text")}
    dot = svg.find(".//{*}circle")
    assert (dot.get("cx"), dot.get("cy")) == (labels["4"].get("x"), labels["30"].get("y"))


def test_ticks_have_the_languages_decimal_mark():
    assert {"−0,2", "0,4"} <= set(texts(drawn("sv", points=((-0.3, 0), (0.5, 1)))))


def test_a_histogram_shows_its_counts_and_class_limits():
    bars = tuple(Bar(0.3 * i, 0.3 * (i + 1), count, str(count)) for i, count in enumerate([17, 333, 41]))
    assert {"17", "333", "41", "0.3", "0.6", "0.9"} <= set(texts(drawn(bars=bars)))


def test_labelled_curves_differ_without_colour_and_a_band_keeps_its_style():
    line = ((0, 0), (1, 1))
    svg = drawn(curves=(Curve(line, "A"), Curve(line, "B"), Curve(line, "band", True), Curve(line, "", True)))
    dashes = [element.get("stroke-dasharray") for element in svg.iterfind(".//{*}polyline")]
    assert len(set(dashes)) == 3 and dashes[2] == dashes[3]
    assert texts(svg)[:3] == ["A", "B", "band"]


def test_undefined_points_are_left_out_with_their_labels():
    svg = drawn(points=((0, math.nan), (1, 1), (2, math.inf)), point_labels=("gone", "kept", "gone"))
    assert len(svg.findall(".//{*}circle")) == 1
    assert "kept" in texts(svg) and "gone" not in texts(svg)


def test_every_word_of_a_plot_stays_text():
    plot = Plot(*[HOSTILE] * 4, ((1, 1),), (HOSTILE,), (Curve(((0, 0),), HOSTILE),), (Bar(0, 1, 1, HOSTILE),))
    svg = ElementTree.fromstring(plot_svg(plot, Language()))
    assert svg.find(".//{*}script") is None
    assert sum("<script>" in (element.text or "") for element in svg.iter()) == 7


@pytest.mark.parametrize(
    "shown", [Listing(HOSTILE, HOSTILE), Table(HOSTILE, ((HOSTILE,),), (((HOSTILE,),),))]
)
def test_other_exhibits_stay_text(shown):
    page = exhibit_html(shown, Language(), None)
    assert "<script>" not in page and "&lt;script&gt;" in page


def test_a_blank_points_to_its_part():
    table = Table("ANOVA", (), ((("Total",), CellToFill("sst")),))
    assert 'href="#part-2c">2c<' in exhibit_html(table, Language(), None, {"sst": "2c"}, linked=True)
    assert "href" not in exhibit_html(table, Language(), None, {"sst": "2c"})


def test_each_group_has_its_own_shape_and_colour_and_lends_the_colour_to_its_line():
    groups = tuple(Group(label, ((0, i), (1, i + 1))) for i, label in enumerate(["north", "south", HOSTILE]))
    svg = drawn(groups=groups, curves=(Curve(((0, 1), (1, 2)), "south"),))
    in_legend = [path for path in svg.iterfind(".//{*}path") if path.get("stroke-width") == "1.3"][:3]
    assert len({path.get("d").partition("m")[2] for path in in_legend}) == 3
    assert len({path.get("stroke") for path in in_legend}) == 3
    assert svg.find(".//{*}polyline").get("stroke") == in_legend[1].get("stroke")
    assert texts(svg).count("south") == 1 and svg.find(".//{*}script") is None


def test_a_box_plot_names_its_boxes_and_makes_room_for_outliers():
    svg = drawn(
        boxes=(BoxAndWhiskers("low", (0, 4), (1, 2, 3), (20,)), BoxAndWhiskers("high", (2, 6), (3, 4, 5)))
    )
    assert {"low", "high", "20"} <= set(texts(svg))
    assert len(svg.findall(".//{*}circle")) == 1


def test_panels_stand_two_abreast_each_under_its_caption():
    panels = tuple(Plot(letter, "", "x", "y", ((0, 0), (1, 1)), numbered=False) for letter in "ABC")
    svg = drawn(panels=panels)
    assert [group.get("transform") for group in svg.iterfind("{*}g")] == [
        "translate(0 0)",
        "translate(220 0)",
        "translate(0 190)",
    ]
    assert texts(svg) == [text for letter in "ABC" for text in (letter, "y", "x")]
