"""Made-up tables and models of every shape, for comparing the solver with other programs."""

import numpy as np

MODELS = [
    ("y ~ a", "y ~ 1"),
    ("y ~ a - 1", None),
    ("log(y) ~ log(a)", None),
    ("y ~ a + b", "y ~ b"),
    ("y ~ a + b + c", "y ~ a"),
    ("y ~ 0 + a + b", "y ~ 0 + a"),
    ("y ~ g", "y ~ 1"),
    ("y ~ g - 1", None),
    ("y ~ factor(dose)", "y ~ dose"),
    ("sqrt(y) ~ a * g", "sqrt(y) ~ a + g"),
    ("y ~ g + a:g", "y ~ g"),
    ("y ~ g * h", "y ~ g + h"),
    ("y ~ a + I(a^2) + h", "y ~ a"),
    ("log10(y) ~ a:b + h + sqrt(c)", "log10(y) ~ h"),
    ("y ~ (a + b + h)^2 - a:h", "y ~ a + b + h"),
    ("y ~ a + h + g - 1", "y ~ a + h - 1"),
    ("y ~ I(a/b) + I((c - 2) * a) + log(b + 1) + factor(dose) + h + a + I(b^2)", "y ~ h"),
]


def table(rng, rows):
    """Columns of any scale, with a fit that is anything from none to very close."""
    a, b, c = (np.round(rng.uniform(1, 9, rows), 2) * 10.0 ** rng.integers(0, 3) for _ in range(3))
    cells = rng.permutation(np.arange(rows) % 6)
    g, h = np.array(["Low", "high", "mid"])[cells % 3], np.array(["no", "yes"])[cells // 3]
    signal = a / a.std() + rng.normal() * b / b.std() + (g == "mid")
    y = signal * rng.choice([0, 1, 1]) + rng.normal(size=rows) * 10 ** rng.uniform(-2.5, 1)
    y = (y - y.min() + rng.uniform(0.1, 3)) * 10.0 ** rng.integers(-3, 6)
    numbers = {
        "y": y,
        "a": a,
        "b": b,
        "c": c,
        "dose": rng.permutation(np.array([5, 10, 20])[np.arange(rows) % 3]),
    }
    return {name: [float(f"{v:.7g}") for v in values] for name, values in numbers.items()} | {
        "g": g.tolist(),
        "h": h.tolist(),
    }
