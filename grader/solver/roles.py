"""What exercises call a model's columns, and the point at which it predicts."""

import re
from collections.abc import Mapping

from grader.common.errors import GraderError, suggestion
from grader.formulas.book import Book
from grader.formulas.manifest import Roles
from grader.formulas.model import Model, parse_model
from grader.solver.model_matrix import ModelMatrix

RESPONSE, ONLY_PREDICTOR = "y", "x"


def roles_of(model: Model) -> dict[str, str]:
    """What exercises call each column: `y`, and `x` or else `x1`, `x2`, ... in the order of the model."""
    response, *others = model.columns
    numbered = {name: f"{ONLY_PREDICTOR}{place}" for place, name in enumerate(others, 1)}
    return {response: RESPONSE} | ({others[0]: ONLY_PREDICTOR} if len(others) == 1 else numbered)


def in_roles(text: str, roles: Mapping[str, str]) -> str:
    model = parse_model(text)
    for name in set(model.columns) - roles.keys():
        raise GraderError(
            f"In the model `{text}`: `{name}` is not in the full model. {suggestion(name, roles)}"
        )
    return model.written(roles)


def at_setting(role: str, book_roles: Roles) -> str:
    """The setting that holds this variable's value for a prediction."""
    return book_roles.at if role == ONLY_PREDICTOR else f"at_{role}"


def point_of(at: str | Mapping[str, object], model: Model, roles: Mapping[str, str]) -> dict[str, object]:
    """From `wt=3,gearbox=manual` to a value for each role."""
    values = dict(_pairs(at) if isinstance(at, str) else at.items())
    for name in values.keys() - set(model.predictors):
        raise GraderError(
            f"at: `{name}` is not a predictor of the model. {suggestion(name, model.predictors)}"
        )
    if missing := [name for name in model.predictors if name not in values]:
        raise GraderError(
            f"at: give a value for `{'`, `'.join(missing)}` too. A prediction needs every predictor."
        )
    return {roles.get(name, name): value for name, value in values.items()}


def point_in(settings: Mapping[str, float | str], design: ModelMatrix, book: Book) -> dict[str, float | str]:
    """The value for a prediction that the settings give each predictor."""
    assert book.manifest.model
    keys = {name: at_setting(name, book.manifest.model) for name in design.model.predictors}
    return {name: settings[key] for name, key in keys.items() if key in settings}


def _pairs(text: str) -> list[tuple[str, object]]:
    """A comma that no `name=` follows belongs to the value, as in `wt=2,5`."""
    pairs: list[tuple[str, object]] = []
    for piece in re.split(r"[,;](?=[^,;=]*=)", text.strip(" ,;")):
        name, equals, value = (part.strip(" `\"'") for part in piece.partition("="))
        if not (name and equals and value):
            raise GraderError(f"at: `{piece.strip()}` is not name=value. Write it as in wt=3,gearbox=manual.")
        if name in dict(pairs):
            raise GraderError(f"at: `{name}` is given twice.")
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", value):
            raise GraderError(f"at: the comma in `{name}={value}` could be either mark. Use a point or none.")
        pairs.append((name, value.replace(",", ".") if re.fullmatch(r"-?\d+,\d+", value) else value))
    return pairs
