"""What people call a book's names: on the left of an answer, and in a typed formula. Quick to import."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache

from grader.common.content import SPELLINGS, standard_file


@dataclass(frozen=True)
class Spelling:
    """Words have spaces between them. Those under `_ab` count as well in a/b notation, and come first."""

    __pydantic_config__ = {"extra": "forbid"}

    labels: str = ""  # for an answer; in lower case, with no spaces or signs inside a word
    labels_ab: str = ""
    of: str = ""  # the name that this is a statistic of
    statistic: str = ""  # words that make a label together with any label of that name
    typed: str = ""  # in a formula; the first is the one that a sheet lists
    typed_ab: str = ""
    same_as: tuple[str, ...] = ()  # formulas that may be typed for it, or it for them
    rows: bool = False  # it has a value for each observation, so a Σ with no brackets reaches over it
    change: bool = False  # words may give its sign, as in "falls by 0.4"
    unitless: bool = False  # a per cent sign after it means hundredths
    plus_minus: bool = False  # it may be written with ± in front
    coefficients: tuple[str, ...] = ()  # of a line: the intercept and the slope, which may be given by name


Spellings = Mapping[str, Spelling]

_NONE = Spelling()


@cache
def built_in() -> Spellings:
    """Those of the usual book."""
    return {name: from_table(table) for file in standard_file(SPELLINGS) for name, table in file.items()}


def from_table(table: Mapping[str, object]) -> Spelling:
    return Spelling(**{key: tuple(v) if isinstance(v, list) else v for key, v in table.items()})  # type: ignore[arg-type]


def as_table(spelling: Spelling) -> dict[str, object]:
    return {key: value for key, value in vars(spelling).items() if value}


def unusual(spellings: Spellings, names: Collection[str]) -> Spellings:
    """What must be laid over `built_in()` to give `spellings`, for these names and those that they cite."""
    wanted = dict.fromkeys(names)
    for own in [spellings.get(name, _NONE) for name in names]:
        wanted |= dict.fromkeys(filter(None, [own.of, *own.coefficients]))
    return {
        name: spellings.get(name, _NONE)
        for name in wanted
        if spellings.get(name, _NONE) != built_in().get(name, _NONE)
    }


def labels(name: str, notation: str, spellings: Spellings | None = None) -> set[str]:
    """Every label of a quantity besides its own name. Some fit several quantities."""
    spellings = built_in() if spellings is None else spellings
    spelling = spellings.get(name, _NONE)
    found = {*spelling.labels.split(), *(spelling.labels_ab.split() if notation == "a-b" else ())}
    for word in labels(spelling.of, notation, spellings) | {spelling.of} if spelling.of else ():
        for prefix in spelling.statistic.split():
            found |= {prefix + word, word + prefix, f"{prefix}of{word}"}
    return found


def listed_spelling(name: str, notation: str, spellings: Spellings | None = None) -> str:
    """The ASCII spelling that a sheet lists for an allowed symbol."""
    return typed_spellings(name, notation, built_in() if spellings is None else spellings)[0]


def typed_spellings(name: str, notation: str, spellings: Spellings) -> list[str]:
    found = spellings.get(name, _NONE)
    return f"{found.typed_ab if notation == 'a-b' else ''} {found.typed or name}".split()
