from dataclasses import replace

import pytest
import statsmodels.api as sm

from benchmarks.fairness import claims
from benchmarks.fairness.answers import start, values
from benchmarks.fairness.classroom import marked_sheets
from benchmarks.fairness.handout import Handout
from benchmarks.fairness.tally import count, rate_table, reproducers
from benchmarks.fairness.textbook import INTERVALS, ROUTES_WITH_REPLICATES
from benchmarks.fairness.working import Habits

VARIANTS = 20

X = (2, 2, 4, 5, 5, 5, 9, 9)
Y = (3.1, 4.0, 6.5, 7.7, 6.1, 7.2, 9.4, 10.9)
HANDOUT = Handout("s", X, Y, 6, 0.95, 0.05, dict.fromkeys([*ROUTES_WITH_REPLICATES, *INTERVALS], "number"))


@pytest.fixture(scope="module", params=["fit-line", "full-analysis", "lack-of-fit"])
def sheets(request, tmp_path_factory):
    return list(marked_sheets(tmp_path_factory.mktemp("class") / "hw", request.param, VARIANTS, seed=1))


def test_marking_is_fair(sheets):
    tally = count(sheets)
    # Twenty copiers are too few for a rate: one lucky decision each is already over 5 %.
    assert tally.ours[claims.COPY_EARNS].share < 0.1
    assert set(tally.broken) <= {claims.COPY_EARNS}, "\n".join(reproducers("", tally))
    assert len(list(rate_table(tally))) == 2 + len(claims.CLAIMS)


def test_the_benchmark_notices_an_unfair_marker(sheets):
    def marked_all(sheet, **change):
        parts = tuple(replace(part, **change) for part in sheet.result.parts)
        return replace(sheet, result=replace(sheet.result, parts=parts, copied_from="x", status="missing"))

    harsh = count(marked_all(sheet, score=0, verdict="wrong", mistake=None) for sheet in sheets)
    lax = count(marked_all(sheet, score=1, verdict="correct") for sheet in sheets)
    assert {*harsh.broken, *lax.broken} == set(claims.CLAIMS)


def test_without_rounding_every_route_gives_the_same():
    by_definition = values(start(HANDOUT, Habits()))
    taken = set()
    for seed in range(150):
        work = start(HANDOUT, Habits(seed=seed, first_routes=False))
        for part, value in values(work).items():
            assert value == pytest.approx(by_definition[part], rel=1e-9), (part, work.taken)
        taken |= set(work.taken.items())
    assert taken == {(part, name) for part, routes in ROUTES_WITH_REPLICATES.items() for name in routes}


def test_the_students_agree_with_statsmodels():
    own, fit = values(start(HANDOUT, Habits())), sm.OLS(Y, sm.add_constant(X)).fit()
    assert own["ci_b1"] == pytest.approx(fit.conf_int()[1])
    assert own["pi_new"] == pytest.approx(fit.get_prediction([1, 6]).conf_int(obs=True)[0])
    assert own["f"] + own["p_b1"] + own["r2"] == pytest.approx((fit.fvalue, fit.pvalues[1], fit.rsquared))
