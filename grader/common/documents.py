"""Reading TOML that people write, with errors that name the file, the key and the nearest spelling."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from grader.common.errors import GraderError, suggestion
from grader.common.text import decode

T = TypeVar("T")

_PAIR = "write two values, such as [least, greatest]."


class Document(BaseModel):
    """A table of a TOML file: immutable, and with no unknown key."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def read_toml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise GraderError(f"{path}: there is no such file.")
    text = decode(path.read_bytes())
    if text is None:
        raise GraderError(f"{path}: this is not a text file.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise GraderError(f"{path}: this is not valid TOML: {error}.{_toml_advice(error)}") from None


def _toml_advice(error: tomllib.TOMLDecodeError) -> str:
    if str(error).startswith("Invalid value"):
        return ' Put words in straight quotes, as in "fit-line".'
    return ""


def validated(shape: type[T], content: Any, source: Path | str) -> T:
    try:
        return TypeAdapter(shape).validate_python(content)
    except ValidationError as error:
        found = [fault for fault in error.errors() if not _only_follows(fault, error.errors())]
        faults = {_place(fault, content): _explain(fault, shape) for fault in reversed(found)}
        lines = [f"{source}: {place}{why}" for place, why in reversed(faults.items())]
        raise GraderError("\n".join(lines)) from None


def _only_follows(fault: ErrorDetails, faults: list[ErrorDetails]) -> bool:
    """A list is too short only because an item of it was refused."""
    depth = len(fault["loc"])
    inside = (other for other in faults if len(other["loc"]) > depth and other["loc"][:depth] == fault["loc"])
    return fault["type"] == "too_short" and any(inside)


def _place(fault: ErrorDetails, content: Any) -> str:
    """`problem 2, tolerance.rel: `, without the names that pydantic gives to the arms of a union."""
    place = ""
    for step in fault["loc"]:
        if isinstance(content, list) and isinstance(step, int) and step < len(content):
            place, content = f"{place.rstrip('.')} {step + 1}, ", content[step]
        elif isinstance(content, dict) and (step in content or fault["type"] == "missing"):
            place, content = f"{place}{step}.", content.get(step)
    return f"{place.rstrip('., ')}: " if place else ""


def _explain(fault: ErrorDetails, shape: Any) -> str:
    if fault["type"] == "extra_forbidden":
        return _unknown(str(fault["loc"][-1]), shape, fault["loc"][:-1])
    if fault["type"] == "literal_error":
        allowed = fault["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return f"`{fault['input']}` is not allowed. {suggestion(str(fault['input']), allowed)}"
    if fault["type"] in ("tuple_type", "list_type"):
        return _as_a_list(fault["input"])
    if fault["type"] == "missing":
        return _PAIR if isinstance(fault["loc"][-1], int) else "this is required."
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] in ("too_short", "too_long"):
        message = message.replace("Tuple", "the list").replace(" after validation", "")
    return message.rstrip(".") + "." * (not message.endswith("?"))


def _unknown(key: str, shape: Any, path: tuple[int | str, ...]) -> str:
    if isinstance(shape, type) and key in _keys_beside(shape, ()):
        return "unknown key here. Move it to the top of the file, above the first heading in square brackets."
    return f"unknown key. {suggestion(key, _keys_beside(shape, path))}"


def _as_a_list(written: Any) -> str:
    if isinstance(written, dict):
        return "write a list in square brackets, or head each table with double ones: [[...]]."
    if isinstance(written, str):
        return f'write a list in square brackets, such as ["{written}"].'
    return "write [least, greatest] for a range, or a list in square brackets."


def _keys_beside(shape: Any, path: tuple[int | str, ...]) -> list[str]:
    model = next(_models_in(shape))
    for step in path:
        if isinstance(step, str) and step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    arguments = get_args(annotation)
    if not arguments and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in arguments:
        yield from _models_in(argument)
