"""A mapping that cannot change, and so can be a key of a cache."""

from collections.abc import ItemsView, Iterator, Mapping
from typing import Any, Self, TypeVar

V = TypeVar("V")


class FrozenMap(Mapping[str, V]):
    """Stored as a plain JSON object."""

    value_type: Any  # what pydantic holds each value to

    def __init__(self, **items: V) -> None:
        self._items = items

    @classmethod
    def of(cls, items: Mapping[str, V]) -> Self:
        made = cls.__new__(cls)
        made._items = dict(items)
        return made

    def __getitem__(self, name: str) -> V:
        return self._items[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    # The inherited ones go through `__getitem__`, which is several times slower.
    def __contains__(self, name: object) -> bool:
        return name in self._items

    def get(self, name: str, default: Any = None) -> Any:
        return self._items.get(name, default)

    def items(self) -> ItemsView[str, V]:
        return self._items.items()

    def __or__(self, changes: Mapping[str, V]) -> Self:
        return self.of({**self._items, **changes})

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}.of({self._items!r})"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        plain = handler.generate_schema(dict[str, cls.value_type])  # type: ignore[name-defined]
        as_dict = core_schema.plain_serializer_function_ser_schema(dict, return_schema=plain)
        return core_schema.no_info_after_validator_function(cls.of, plain, serialization=as_dict)
