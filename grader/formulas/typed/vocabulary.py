"""The words that one question's typed formula may be written in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grader.formulas.grammar import parse
from grader.formulas.spellings import Spelling, Spellings, built_in, typed_spellings
from grader.formulas.tree import Name, Node, names_in


def bare_word(spelled: str) -> str:
    """A spelling without what does not count: letter case, underscores and brackets."""
    return "".join(filter(str.isalnum, spelled.lower()))


@dataclass(frozen=True)
class Vocabulary:
    allowed: tuple[str, ...]
    notation: str
    spelled: tuple[tuple[str, Spelling], ...]

    @cached_property
    def spellings(self) -> dict[str, Spelling]:
        return dict(self.spelled)

    def listed(self, name: str) -> str:
        return self._typed(name)[0]

    @cached_property
    def words(self) -> dict[str, str]:
        """The name that each word stands for.

        It has the usual spellings of names that are not allowed too, so that `Sxy` is refused by name and
        never taken for s·x·y.
        """
        known = [name for name, each in self.spelled if each.typed and not self._is_a_sum(name)]
        own = [name for name in self.allowed if name not in known and not self._is_a_sum(name)]
        allowed = [name for name in known if name in self.allowed] + own
        in_sums = (name for name in known if self.spellings[name].rows and name in self._inside_others)
        by_priority = [
            *((name, name) for name in own),
            *((self.listed(name), name) for name in allowed),
            *((spelled, name) for name in allowed for spelled in (*self._typed(name), name)),
            *((spelled, name) for name in known for spelled in (self.listed(name), name)),
            *((spelled, name) for name in in_sums for spelled in self._typed(name)),
        ]
        return {bare_word(spelled): name for spelled, name in reversed(by_priority)}

    @cached_property
    def sums(self) -> dict[str, str]:
        """The names that stand for a sum, each with that sum written out."""
        return {name: self.listed(name) for name in self.spellings if self._is_a_sum(name)}

    @cached_property
    def same(self) -> dict[Node, Node]:
        """R² and r² are one thing, and so are Σx and its name: each to whichever is allowed."""
        same: dict[Node, Node] = {}
        for name, each in self.spelled:
            for tree in map(parse, each.same_as):
                written_out = all(source in self.allowed for source in names_in(tree))
                if name in self.allowed and (self._is_a_sum(name) or not written_out):
                    same[tree] = Name(name)
                elif name not in self.allowed and written_out:
                    same.setdefault(Name(name), tree)
        return same

    @cached_property
    def usable(self) -> frozenset[str]:
        """With the names that may yet turn out to be part of an allowed one, as x is of Σx."""
        return frozenset(self.allowed).union(*map(names_in, self.same))

    def has_rows(self, name: str) -> bool:
        return name in self.spellings and self.spellings[name].rows

    @cached_property
    def _inside_others(self) -> set[str]:
        return {name for _, each in self.spelled for text in each.same_as for name in names_in(parse(text))}

    def _is_a_sum(self, name: str) -> bool:
        return self.listed(name).startswith("sum(")

    def _typed(self, name: str) -> list[str]:
        return typed_spellings(name, self.notation, self.spellings)


def vocabulary_for(symbols: Sequence[str], notation: str, spellings: Spellings | None) -> Vocabulary:
    return _cached(tuple(symbols), notation, tuple((built_in() if spellings is None else spellings).items()))


_cached = lru_cache(maxsize=256)(Vocabulary)
