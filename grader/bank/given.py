"""The numbers that a variant prints. Keys are worked out from these, and never from hidden digits."""

from grader.bank import r_listing, sas_listing
from grader.bank.errors import Unusable
from grader.bank.exercise import Exhibit, Printing
from grader.bank.printing import plain_decimal, to_decimals, to_figures
from grader.bank.tables import LONGEST_PRINTED_TABLE
from grader.bank.variant import Variant
from grader.solver.keys import Printed

_LISTINGS = {
    "r-summary": r_listing.entries,
    "sas": sas_listing.entries,
    "sas-observations": sas_listing.observation_entries,
}
# A listing prints each of these numbers twice, so hiding one place alone would hide nothing.
_TWINS = ({"p_b1", "p_f"}, {"ssr", "msr"})


def given_values(variant: Variant) -> dict[str, Printed]:
    given = {name: _printed(variant, name, digits) for name, digits in variant.recipe.given.items()}
    for exhibit in variant.recipe.show:
        if exhibit.kind in _LISTINGS:
            given |= _listed(variant, exhibit)
        elif exhibit.kind == "observations":
            if not exhibit.row and variant.data_keys.rows > LONGEST_PRINTED_TABLE:
                raise Unusable(f"a table of each observation takes at most {LONGEST_PRINTED_TABLE} of them")
            given |= {name: _printed(variant, name, Printing()) for name in "xy" if name in exhibit.columns}
    return given


def _listed(variant: Variant, exhibit: Exhibit) -> dict[str, Printed]:
    keys = variant.data_keys
    tested = (name for name, setting in keys.book.settings.items() if setting.assumed and not setting.follows)
    if any(keys[name] for name in tested):
        raise Unusable("a listing shows two-sided tests against zero, so it takes no other hypotheses")
    specs = ((asked, variant.problem.part_spec(asked)) for asked in variant.recipe.ask)
    hidden = {*exhibit.hide, *(spec.quantity or asked.partition(".")[0] for asked, spec in specs)}
    hidden = hidden.union(*(twins for twins in _TWINS if twins & hidden))
    entries = _LISTINGS[exhibit.kind](variant.data_keys)
    return {name: text for name, text in entries.items() if name not in hidden}


def _printed(variant: Variant, name: str, digits: Printing) -> Printed:
    keys = variant.data_keys
    if name in ("x", "y"):
        return variant.draw.data.x if name == "x" else variant.draw.data.y

    def rounded(value: object) -> str:
        if keys.book[name].kind == "count" or keys.book[name].unrounded:
            return plain_decimal(value)
        if digits.decimals is None:
            return to_figures(value, digits.figures)
        return to_decimals(value, digits.decimals)

    if name in keys.book.per_observation:
        return tuple(rounded(keys[name][row]) for row in range(keys.rows))
    return rounded(keys[name])
