"""The numbers that a variant prints. Keys are worked out from these, and never from hidden digits."""

import math
from collections.abc import Iterable

from grader.bank.exercise import Printing
from grader.bank.exhibits.listings import listed_numbers
from grader.bank.exhibits.tables import LONGEST_PRINTED_TABLE
from grader.bank.variant import Variant
from grader.formulas.tree import Name
from grader.models.errors import Unusable
from grader.models.printing import plain_decimal, to_decimals, to_figures
from grader.solver.keys import Keys, Printed


def given_values(variant: Variant) -> dict[str, Printed]:
    given = {name: _printed(variant, name, digits) for name, digits in variant.recipe.given.items()}
    given |= _listed(variant)
    for exhibit in variant.recipe.show:
        if exhibit.kind == "observations":
            if not exhibit.row and variant.data_keys.rows > LONGEST_PRINTED_TABLE:
                raise Unusable(f"a table of each observation takes at most {LONGEST_PRINTED_TABLE} of them")
            columns = (name for name in exhibit.columns if name in variant.book.columns)
            given |= {name: _printed(variant, name, Printing()) for name in columns}
    return given


def _listed(variant: Variant) -> dict[str, Printed]:
    """What the listings print, less what is hidden. Of two texts for one number, the fuller."""
    keys, entries = variant.data_keys, dict[str, Printed]()
    for exhibit in variant.recipe.show:
        found = listed_numbers(variant, exhibit)
        entries |= {name: max(text, entries.get(name, text), key=len) for name, text in found.items()}
    tested = (name for name, setting in keys.book.settings.items() if setting.assumed and not setting.follows)
    if entries and any(keys[name] for name in tested):
        raise Unusable("a listing shows two-sided tests against zero, so it takes no other hypotheses")
    specs = ((asked, variant.problem.part_spec(asked)) for asked in variant.recipe.ask)
    hidden = {spec.quantity or asked.partition(".")[0] for asked, spec in specs}
    hidden.update(name for exhibit in variant.recipe.show for name in exhibit.hide)
    hidden |= _twins(keys, entries, hidden)
    return {name: text for name, text in entries.items() if name not in hidden}


def _twins(keys: Keys, listed: Iterable[str], hidden: set[str]) -> set[str]:
    """A listing prints some numbers twice, such as SSR and MSR, so hiding one place would hide nothing."""
    kinds = {name: keys.book[name].kind for name in listed if name not in keys.book.per_observation}
    secret = [(kind, keys.number(name)) for name, kind in kinds.items() if name in hidden and kind != "count"]
    return {
        name
        for name, own in kinds.items()
        for kind, value in secret
        if own == kind and math.isclose(keys.number(name), value)
    }


def _printed(variant: Variant, name: str, digits: Printing) -> Printed:
    keys = variant.data_keys
    if isinstance(column := keys.book.columns.get(name), Name) and column.name not in keys.book.levels:
        return variant.draw.data[column.name]

    def rounded(value: object) -> str:
        if name in keys.book and (keys.book[name].kind == "count" or keys.book[name].unrounded):
            return plain_decimal(value)
        if digits.decimals is None:
            return to_figures(value, digits.figures)
        return to_decimals(value, digits.decimals)

    if name in keys.book.per_observation:
        return tuple(rounded(keys[name][row]) for row in range(keys.rows))
    return rounded(keys[name])
