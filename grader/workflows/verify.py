"""Proving the formula book and sweeping exercises."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grader.algebra.examples import is_paired
from grader.algebra.proofs import Proof, prove_quantities, prove_theorems
from grader.bank.library import Library
from grader.bank.problem import Problem, load_problem
from grader.common.errors import GraderError
from grader.common.parallel import map_all
from grader.common.progress import Progress, no_progress
from grader.formulas.book import DISPLACED, Book
from grader.formulas.quantity import Quantity
from grader.formulas.tree import Node
from grader.workflows.sweep.tally import Tally, tally
from grader.workflows.sweep.trial import TrialDraw, drawn_for, run_trial

# An exercise's own routes are tried on so many of its variants before a proof is looked for.
DRAWS_FOR_PROOFS = 8


@dataclass(frozen=True)
class Swept:
    exercise: str
    proofs: tuple[Proof, ...]  # of its own quantities
    tally: Tally


@dataclass(frozen=True)
class Verification:
    proofs: tuple[Proof, ...]
    exercises: tuple[Swept, ...]

    @property
    def faults(self) -> int:
        proofs = [*self.proofs, *(proof for swept in self.exercises for proof in swept.proofs)]
        remarks = [remark for swept in self.exercises for remark in swept.tally.remarks]
        return sum(proof.outcome == "false" for proof in proofs) + sum(remark.is_fault for remark in remarks)


def verify(
    exercises: Sequence[str] = (),
    draws: int = 20,
    folder: Path | None = None,
    progress: Progress = no_progress,
) -> Verification:
    """`exercises` are names or paths. With none: those of `folder` if it has any, else the whole bank."""
    if folder and not folder.is_dir():
        raise GraderError(f"{folder} is not a folder.")
    names = list(dict.fromkeys(exercises)) or _every_exercise(Library(folder))
    libraries: dict[Library, Library] = {}  # one for each folder, so that its book is loaded and proved once
    problems = []
    for name in names:
        library = Library.around(name, folder)
        problems.append(load_problem(name, libraries.setdefault(library, library)))
    proofs = tuple(dict.fromkeys(proof for library in libraries for proof in _prove_book(library.book)))
    jobs = [(problem, index) for problem in problems for index in range(draws)]
    trials = map_all(lambda job: run_trial(*job), jobs, "Sweeping", progress)
    swept = (
        _swept(problem, trials[at * draws : (at + 1) * draws], problem.shelf.book())
        for at, problem in enumerate(problems)
    )
    return Verification(proofs, tuple(swept))


def _every_exercise(library: Library) -> list[str]:
    paths = library.exercise_paths
    own = [name for name, path in paths.items() if path.parent.parent == library.folder]
    return sorted(own or paths)


@lru_cache(maxsize=8)
def _prove_book(book: Book) -> tuple[Proof, ...]:
    return *prove_theorems(book), *prove_quantities(book, book.quantities)


def _swept(problem: Problem, trials: Sequence[TrialDraw], usual: Book) -> Swept:
    """With the proofs of all that the exercise's books have beyond the `usual` one."""
    usable = [index for index, trial in enumerate(trials) if trial.tries]
    by_model = {(recipe.model, recipe.reduced): case for case, recipe in problem.recipes.items()}
    books = {model: problem.book_for(case, next(iter(problem.scenarios))) for model, case in by_model.items()}
    variants = [drawn_for(problem, i).variant for i in usable[:DRAWS_FOR_PROOFS] if problem.exercise.quantity]
    proofs: list[Proof] = []
    for model, book in books.items():
        drawn = [v.data_keys for v in variants if (v.recipe.model, v.recipe.reduced) == model]
        proofs += prove_quantities(book, _beyond(book, usual, problem.exercise.quantity))
        proofs += prove_quantities(book, problem.exercise.quantity, drawn)
        proofs += prove_theorems(book) if book.manifest.theorems != usual.manifest.theorems else ()
    return Swept(problem.name, tuple(dict.fromkeys(proofs)), tally(trials))


def _beyond(book: Book, usual: Book, own: Container[str]) -> list[str]:
    def trees(quantity: Quantity) -> list[Node]:
        return [formula.tree for formula in quantity.formulas()]

    def is_usual(name: str) -> bool:
        return is_paired(book) and name in usual and trees(usual[name]) == trees(book[name])

    return [
        name
        for name in book.quantities
        if name not in own and not name.endswith(DISPLACED) and not is_usual(name)
    ]
