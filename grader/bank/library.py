"""Finding exercises and scenarios: the built-in ones, and an instructor's own in the same layout."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.bank.borrowing import with_borrowed_parts
from grader.bank.exercise import Exercise
from grader.common.content import BUILT_IN, own_folders
from grader.common.documents import read_toml, validated
from grader.common.errors import GraderError, suggestion, told_at
from grader.formulas.book import Book
from grader.formulas.quantity import listed
from grader.formulas.shelf import Shelf
from grader.models.scenario import Scenario


@dataclass(frozen=True)
class Library:
    """`folder` and its course may hold `exercises/` and `solutions/`. The nearest name wins."""

    folder: Path | None = None

    @classmethod
    def around(cls, exercise: str, folder: Path | None = None) -> "Library":
        """The library for an exercise named on the command line: a path brings its own folder."""
        if folder is None and exercise.endswith(".toml"):
            parent = Path(exercise).resolve().parent
            return cls(parent.parent if parent.name == "exercises" else parent)
        return cls(folder)

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.folder)

    def shelf_for(self, exercise: str | None) -> Shelf:
        """The bank's exercises keep their meaning, whatever names the instructor's formulas take."""
        return self._shelf_of_the_bank if self.is_built_in(exercise) else self.shelf

    @cached_property
    def _shelf_of_the_bank(self) -> Shelf:
        return Shelf(self.folder, built_in_first=True)

    def is_built_in(self, exercise: str | None) -> bool:
        return self.exercise_paths.get(exercise or "", Path()).parent == BUILT_IN / "exercises"

    @property
    def book(self) -> Book:
        return self.shelf.book()

    @cached_property
    def exercise_paths(self) -> dict[str, Path]:
        return {path.stem: path for path in self._files("exercises")}

    def exercise_path(self, name: str) -> Path:
        """`name` is an exercise of the library, or the path of a TOML file."""
        if name.endswith(".toml"):
            beside = (self.folder or Path()) / name
            return beside if beside.exists() or not Path(name).exists() else Path(name)
        if name not in self.exercise_paths:
            raise GraderError(f"There is no exercise `{name}`. {suggestion(name, self.exercise_paths)}")
        return self.exercise_paths[name]

    def exercise(self, name: str) -> Exercise:
        written = self.as_written(name)
        with told_at(str(self.exercise_path(name))):
            return with_borrowed_parts(written, self.as_written)

    def as_written(self, name: str) -> Exercise:
        """Without the parts that it borrows."""
        path = self.exercise_path(name)
        return validated(Exercise, read_toml(path), path)

    @cached_property
    def scenarios(self) -> dict[str, Scenario]:
        found = {}
        for path in self._files("exercises/scenarios"):
            for name, scenario in validated(dict[str, Scenario], read_toml(path), path).items():
                beside = {"table": str(path.parent / scenario.table)} if scenario.table else {}
                found[name] = scenario.model_copy(update=beside)
                if path.parent != BUILT_IN / "exercises" / "scenarios":
                    found[name] = _in_own_words(found[name])
        return found

    def scenario(self, name: str) -> Scenario:
        if name not in self.scenarios:
            raise GraderError(f"There is no scenario `{name}`. {suggestion(name, self.scenarios)}")
        return self.scenarios[name]

    def general_scenarios(self, exercise: str | None) -> dict[str, Scenario]:
        """Those that an exercise draws when it names none.

        Of the instructor's own, the bank's exercises draw only those marked `general`. The instructor's
        exercises draw them all, except any that one of those exercises has named for itself.
        """
        built_in = _BANK.scenarios if self.folder else self.scenarios
        own_ones = () if self.is_built_in(exercise) else self.scenarios.keys() - self._named_scenarios
        return {
            name: scenario
            for name, scenario in self.scenarios.items()
            if not scenario.table
            and (name in built_in or name in own_ones if scenario.general is None else scenario.general)
        }

    @cached_property
    def _named_scenarios(self) -> set[str]:
        own = (path for name, path in self.exercise_paths.items() if not self.is_built_in(name))
        return {str(name) for path in own for name in listed(read_toml(path).get("scenarios", []))}

    def _files(self, subfolder: str) -> list[Path]:
        roots = [BUILT_IN, *own_folders(self.folder)]
        return [path for root in roots for path in sorted((root / subfolder).glob("*.toml"))]


def _in_own_words(scenario: Scenario) -> Scenario:
    """An instructor's scenario is left as it is written, unless it retells a story of the bank's."""
    stories = {each.story for each in _BANK.scenarios.values()}
    if "translated" in scenario.model_fields_set or scenario.story in stories:
        return scenario
    return scenario.model_copy(update={"translated": False})


_BANK = Library()
