from types import SimpleNamespace

from limits import parse
from limits.strategies import FixedWindowRateLimiter

from grader.web import counts


def test_a_limit_holds_until_its_own_window_ends(monkeypatch):
    clock = SimpleNamespace(now=0, time=lambda: clock.now)
    monkeypatch.setattr(counts, "time", clock)
    store, short, long = counts.Counts(), parse("2 per minute"), parse("1 per hour")
    limiter = FixedWindowRateLimiter(store)

    def hits(at, limit, who="ann"):
        clock.now = at
        return limiter.hit(limit, who)

    assert [hits(at, short) for at in (0, 30, 59)] == [True, True, False]
    assert hits(59, short, "bo") and hits(59, long) and hits(61, short)
    assert not hits(3000, long) and list(store._windows) == [long.key_for("ann")]
    assert hits(3660, long)
