"""A formula as an author wrote it, parsed once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic_core import core_schema

from grader.formulas.grammar import parse
from grader.formulas.tree import OVER_ROWS, ROW, Apply, Node, names_in, operators_in, substitute, walk


@dataclass(frozen=True, eq=False)
class Formula:
    """Compared by identity, which makes it a cheap key for caches."""

    text: str
    tree: Node

    @classmethod
    def read(cls, written: object) -> "Formula":
        if isinstance(written, Formula):
            return written
        if isinstance(written, bool) or not isinstance(written, str | int | float):
            raise ValueError("write a formula in quotes, or a number")
        return cls(str(written), parse(str(written)))

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names it reads. Counting or grouping rows reads the row numbers without naming them."""
        names = names_in(self.tree)
        groups = self.operators & {"groups", "within"}
        counts = any(
            isinstance(p, Apply) and p.operator == "sum" and not names_in(p) for p in walk(self.tree)
        )
        return (*names, ROW) if (groups or counts) and ROW not in names else names

    def with_names(self, replacements: Mapping[str, Node]) -> "Formula":
        """Itself, if it has none of these names."""
        unchanged = replacements.keys().isdisjoint(self.inputs)
        return self if unchanged else Formula(self.text, substitute(self.tree, replacements))

    @cached_property
    def operators(self) -> frozenset[str]:
        return operators_in(self.tree)

    @cached_property
    def over_rows(self) -> bool:
        return bool(self.operators & OVER_ROWS)

    @property
    def random(self) -> bool:
        return bool(self.operators & {"uniform", "pick"})

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        as_text = core_schema.plain_serializer_function_ser_schema(lambda formula: formula.text)
        return core_schema.no_info_plain_validator_function(cls.read, serialization=as_text)
