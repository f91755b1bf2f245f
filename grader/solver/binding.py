"""The formula book for one linear model: its columns, its point of prediction, and a set of names a term."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from grader.common.errors import GraderError
from grader.formulas.book import Book
from grader.formulas.formula import Formula
from grader.formulas.indexed import Expansion
from grader.formulas.manifest import Roles, Setting
from grader.formulas.model import parse_model
from grader.formulas.shelf import Shelf
from grader.formulas.tree import Apply, Name, Node, substitute
from grader.language import Message, Phrase
from grader.solver.back_transform import back_transform
from grader.solver.model_matrix import ModelMatrix, Slope, number_levels
from grader.solver.roles import (
    at_setting,
)

_USE = Message("Use {values}.")
_OTHER_BASE = {"log": "log10", "log10": "log"}
INTERCEPT = "(Intercept)"


def coefficient(number: int) -> str:
    return f"b{number}"


@dataclass(frozen=True, eq=False)
class Binding:
    full: ModelMatrix
    reduced: ModelMatrix | None = None

    def book(self, shelf: Shelf, name: str) -> Book:
        """The book `name`, or the one that it passes such a model on to."""
        roles = shelf.manifest(name).model
        if not self.full.slopes:
            raise GraderError("The model has no predictor. Name at least one, right of the ~.")
        if roles and roles.needs and not self._shape(roles).holds(roles.needs.tree):
            if roles.otherwise and roles.otherwise != name:
                return self.book(shelf, roles.otherwise)
            roles = None
        if roles is None:
            raise GraderError(f"The formula book `{name}` cannot take the model `{self.name(self.full)}`.")
        book = shelf.book(name, self._shape(roles), lambda book: self._bound(book, roles))
        return book if "{k}" in roles.predictor else self._predicting_on_its_scale(book, roles)

    @property
    def is_one_way(self) -> bool:
        """Whether the model is a mean for each level of one factor."""
        model = self.full.model
        return bool(self._factor) and model.intercept and len(model.predictors) == len(model.terms) == 1

    @staticmethod
    def name(design: ModelMatrix) -> Phrase:
        return design.named(design.model.label)

    def _bound(self, book: Book, roles: Roles) -> Book:
        model = self.full.model
        trees = {
            roles.response: model.response.tree,
            **{name: tree for tree, name in self._columns(roles).items()},
        }
        trees |= {f"raw_{name}": Name(name) for name in model.columns}
        changes: dict[str, object] = {"columns": {name: Formula(name, tree) for name, tree in trees.items()}}
        if "{k}" in roles.predictor:
            changes["settings"] = self._point(roles) | book.manifest.settings
            changes["group_by"] = "".join(f"raw_{name}" for name in self._factor)
            changes["line_in"] = (
                self._columns(roles).get(self._line_variable, "") if self._line_variable else ""
            )
        return replace(book, manifest=book.manifest.model_copy(update=changes), levels=self.full.text_levels)

    def _predicting_on_its_scale(self, book: Book, roles: Roles) -> Book:
        """The value to predict at stays as the data have it, and formulas take its logarithm or the like."""
        at = {roles.at: substitute(self.full.slopes[0].tree, {self.full.model.predictors[0]: Name(roles.at)})}
        if at[roles.at] == Name(roles.at):
            return book
        declared = {n: q.rewritten(lambda formula: formula.with_names(at)) for n, q in book.declared.items()}
        return replace(book, declared=declared)

    def _columns(self, roles: Roles) -> dict[Node, str]:
        """The name of each column of both models."""
        names = {s.tree: roles.predictor.replace("{k}", str(k)) for k, s in enumerate(self.full.slopes, 1)}
        for place, slope in enumerate(self.reduced.slopes if self.reduced else (), 1):
            names.setdefault(slope.tree, f"reduced_{place}")
        return names

    def _point(self, roles: Roles) -> dict[str, Setting]:
        design, keys = self.full, {name: at_setting(name, roles) for name in self.full.model.predictors}
        settings = {
            key: Setting(choices={level: float(code) for level, code in design.codes(name).items()})
            if name in design.levels
            else Setting()
            for name, key in keys.items()
        }
        values = design.named("; ".join(f"⟦{name}⟧ = {{{key}}}" for name, key in keys.items()))
        prompt = Phrase.of(_USE.template, {"{values}": values})
        for k, slope in enumerate(design.slopes, 1):
            tree = substitute(slope.tree, {name: Name(key) for name, key in keys.items()})
            settings[f"new{k}"] = Setting(follows=Formula(f"new{k}", tree), prompt=prompt if k == 1 else "")
        return settings

    @cached_property
    def _factor(self) -> dict[str, tuple[str, ...]]:
        """The model's factor with its levels, if it has just one."""
        return dict(self.full.levels) if len(self.full.levels) == 1 else {}

    @cached_property
    def _line_variable(self) -> Node | None:
        """Where the model is one straight line for each level of its factor: what the lines are in."""
        numbers = {slope.numbers for slope in self.full.slopes} - {()}
        if len(numbers) != 1 or not self._factor or len(only := numbers.pop()) != 1:
            return None
        return only[0].tree if any(slope.tree == only[0].tree for slope in self.full.slopes) else None

    def _shape(self, roles: Roles) -> Expansion:
        design, model = self.full, self.full.model
        slopes = tuple(range(1, len(design.slopes) + 1))
        coefficients = (0, *slopes) if model.intercept else slopes
        levels = next(iter(self._factor.values()), ())
        groups, terms = tuple(range(1, len(levels) + 1)), tuple(range(1, len(model.terms) + 1))
        facts = {
            "intercept": model.intercept,
            "slopes": len(slopes),
            "coefficients": design.size,
            "terms": len(terms),
            "variables": len(model.columns) - 1,
            "factors": len(design.levels),
            "groups": len(groups),
            "one_way": self.is_one_way,
            "lines": self._line_variable is not None,
            "reduced": self.reduced is not None,
            "transformed": not isinstance(model.response.tree, Name),
            "logarithm": getattr(model.response.tree, "operator", "") in _OTHER_BASE,
            "no_way_back": back_transform(model.response.tree) is None,
        }
        words = {"term0": INTERCEPT} | {
            f"term{k}": design.named(s.label) for k, s in enumerate(design.slopes, 1)
        }
        words |= {f"source{t}": design.term_name(term) for t, term in enumerate(model.terms, 1)}
        words |= {f"group{g}": level for g, level in enumerate(levels, 1)}
        words |= {"model": self.name(design)} | ({"reduced": self.name(self.reduced)} if self.reduced else {})
        indices = {"i": coefficients, "j": coefficients, "k": slopes, "t": terms, "g": groups, "h": groups}
        return Expansion(indices, facts, self._pieces(roles, coefficients) | self._group_pieces(roles), words)

    def _pieces(self, roles: Roles, coefficients: tuple[int, ...]) -> dict[str, str]:
        design, names = self.full, self._columns(roles)

        def listed(of: ModelMatrix, slopes: list[Slope]) -> str:
            """Each with a comma before it, so that there may be none."""
            return ", 1" * of.model.intercept + "".join(f", {names[slope.tree]}" for slope in slopes)

        pieces = {
            "design": listed(design, list(design.slopes)),
            "back": back_transform(design.model.response.tree) or "",
        }
        response = design.model.response.tree
        pieces["transformed"] = str(int(not isinstance(response, Name)))
        if isinstance(response, Apply) and response.operator in _OTHER_BASE:
            pieces["other_base"] = (
                back_transform(Apply(_OTHER_BASE[response.operator], response.operands)) or ""
            )
        pieces |= {"slopes": str(len(design.slopes)), "coefficients": str(design.size)}
        for place, j in enumerate(coefficients, 1):
            pieces |= {f"place{j}": str(place), f"column{j}": names[design.slopes[j - 1].tree] if j else "1"}
            pieces |= {
                f"new{j}": f"new{j}" if j else "1",
                f"times{j}": f" * {pieces[f'column{j}']}" * (j > 0),
            }
            pieces |= {f"times_new{j}": f" * new{j}" * (j > 0), f"side_of{j}": roles.sides[j > 0]}
            pieces |= {f"pair{i}_{j}": f"{min(i, j)}_{max(i, j)}" for i in coefficients}
        for t in range(1, len(design.model.terms) + 1):
            pieces[f"before{t}"] = listed(design, [slope for slope in design.slopes if slope.term < t])
            pieces[f"through{t}"] = listed(design, [slope for slope in design.slopes if slope.term <= t])
            pieces[f"without{t}"] = listed(design, [slope for slope in design.slopes if slope.term != t])
            pieces[f"size{t}"] = str(sum(slope.term == t for slope in design.slopes))
        if self.reduced:
            pieces["reduced"] = listed(self.reduced, list(self.reduced.slopes))
            pieces["reduced_coefficients"] = str(self.reduced.size)
            pieces["extra"] = str(design.size - self.reduced.size)
        return pieces

    def _group_pieces(self, roles: Roles) -> dict[str, str]:
        pieces = {"line_in": self._columns(roles)[self._line_variable]} if self._line_variable else {}
        for name, levels in self._factor.items():
            pieces["groups"] = str(len(levels))
            for g, (level, code) in enumerate(self.full.codes(name).items(), 1):
                pieces[f"in_group{g}"] = f"(raw_{name} == {code})"
                active = [(k, s) for k, s in enumerate(self.full.slopes, 1) if s.levels in ((), (level,))]
                constant = [0] * self.full.model.intercept + [k for k, slope in active if not slope.numbers]
                pieces[f"intercepts{g}"] = " + ".join(map(coefficient, constant)) or "0"
                pieces[f"slopes{g}"] = (
                    " + ".join(coefficient(k) for k, slope in active if slope.numbers) or "0"
                )
        return pieces


def bind_model(
    model: str,
    reduced: str | None,
    data: Mapping[str, Iterable[str]],
    levels: Mapping[str, tuple[str, ...]],
    words: Mapping[str, str],
) -> Binding:
    """`levels` are those of each column of words. `data` is needed only for numbers inside `factor()`."""

    def design(text: str) -> ModelMatrix:
        parsed = parse_model(text)
        numbers = {name: number_levels(data[name]) for name in parsed.factors if name not in levels}
        return ModelMatrix(parsed, levels, numbers, words)

    return Binding(design(model), design(reduced) if reduced else None)
