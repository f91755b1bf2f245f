"""Finding and reading books: the built-in ones, and an instructor's own in the same layout."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from grader.common.content import (
    BASIC_BOOK,
    BUILT_IN,
    MANIFEST,
    SPELLINGS,
    USUAL_BOOK,
    own_folders,
    quantity_files,
)
from grader.common.documents import read_toml, validated
from grader.common.errors import GraderError, suggestion
from grader.formulas.book import Book
from grader.formulas.grammar import FormulaError
from grader.formulas.indexed import Expansion, expanded
from grader.formulas.manifest import Manifest
from grader.formulas.quantity import Identifier, Quantity
from grader.formulas.spellings import Spelling

_NO_MODEL = Expansion()


class Layer(NamedTuple):
    """A book's own files, or what an instructor adds to one."""

    folder: Path
    files: tuple[Path, ...]  # of quantities
    own: bool  # the instructor's


@dataclass(frozen=True, eq=False)
class Shelf:
    """`folder/solutions/` may hold new books, and files that add to the built-in ones."""

    folder: Path | None = None
    built_in_first: bool = (
        False  # a name that both the instructor and a built-in book define stays the book's
    )
    _books: dict[str, Book] = field(default_factory=dict, repr=False)

    def names(self) -> list[str]:
        return sorted({path.parent.name for root in self._roots() for path in root.glob(f"*/{MANIFEST}")})

    def book(
        self, name: str = USUAL_BOOK, shape: Expansion = _NO_MODEL, bind: Callable[[Book], Book] | None = None
    ) -> Book:
        """`bind` adds a model's columns and settings, which the quantities may then name."""
        if bind:
            return _read(name, tuple(self.layers(name)), shape, bind, self.built_in_first)
        if name not in self._books:
            layers = tuple(self.layers(name))
            own = any(layer.own for layer in layers)
            book = _read(name, layers, shape, None, self.built_in_first) if own else _built_in(name, layers)
            self._books.setdefault(name, book)
        return self._books[name]

    def manifest(self, name: str) -> Manifest:
        """Without what it has for each coefficient."""
        return _outline(name, tuple(self.layers(name)), _NO_MODEL).manifest

    def layers(self, name: str, extending: tuple[str, ...] = ()) -> Iterator[Layer]:
        folders = [root / name for root in self._roots()]
        homes = [folder for folder in folders if (folder / MANIFEST).is_file()]
        if not homes:
            raise GraderError(f"There is no formula book `{name}`. {suggestion(name, self.names())}")
        home = homes[-1]  # the instructor's, if they have a book of that name
        if name in extending:
            raise GraderError(f"{home / MANIFEST}: extends: `{name}` extends itself.")
        written = _toml(home / MANIFEST)
        if name != BASIC_BOOK:
            yield from self.layers(str(written.get("extends", BASIC_BOOK)), (*extending, name))
        shared = (home / str(path) for path in written.get("include", ()))
        yield Layer(home, (*quantity_files(home), *shared), home != folders[0])
        for folder in folders[folders.index(home) + 1 :]:
            for added in (folder, folder.parent) if name == USUAL_BOOK else (folder,):
                files = quantity_files(added) if added == folder else sorted(added.glob("*.toml"))
                if files or (added == folder and (added / SPELLINGS).is_file()):
                    yield Layer(added if added == folder else folder, tuple(files), True)

    def _roots(self) -> list[Path]:
        return [root / "solutions" for root in (BUILT_IN, *own_folders(self.folder))]


def load_book(folder: Path | None = None, name: str = USUAL_BOOK) -> Book:
    return Shelf(folder).book(name)


@cache
def _built_in(name: str, layers: tuple[Layer, ...]) -> Book:
    return _read(name, layers, _NO_MODEL, None, False)


def _toml(path: Path) -> dict[str, Any]:
    return _built_in_toml(path) if path.is_relative_to(BUILT_IN / "solutions") else read_toml(path)


_built_in_toml = lru_cache(maxsize=256)(read_toml)


def _read(
    name: str,
    layers: tuple[Layer, ...],
    shape: Expansion,
    bind: Callable[[Book], Book] | None,
    built_in_first: bool,
) -> Book:
    book = _outline(name, layers, shape)
    if bind is None and book.manifest.model and not book.columns:
        raise GraderError(f'The formula book `{name}` needs a model, such as model = "y ~ x1 + x2".')
    book = bind(book) if bind else book
    for layer in layers:
        files = {path: _quantities(path, shape) for path in layer.files}
        if layer.own and built_in_first:
            files = {path: _without_rivals(written, book) for path, written in files.items()}
        together: dict[str, Quantity] = {}
        for key, quantity in (item for written in files.values() for item in written):
            together[key] = quantity.added_to(together[key]) if key in together else quantity
        # A mistake may name a quantity of a later file, so names are checked once all are in.
        book = book.with_quantities(together)
        for path, written in files.items():
            book.check(dict(written), path)
    return book


def _without_rivals(written: list[tuple[str, Quantity]], book: Book) -> list[tuple[str, Quantity]]:
    taken = book.names.difference(book.manifest.core)
    return [(name, q) for name, q in written if not (q.name and q.routes and name in taken)]


def _outline(name: str, layers: tuple[Layer, ...], shape: Expansion) -> Book:
    """With its manifest and spellings, and no quantities yet."""
    manifest, spelled = Manifest(), dict[str, Spelling]()
    for folder in dict.fromkeys(layer.folder for layer in layers):
        if (path := folder / MANIFEST).is_file():
            written = dict(_toml(path))
            for key in ("settings", "symbols"):
                if isinstance(written.get(key), dict):
                    written[key] = dict(_expanded(written[key], shape, path))
            manifest = validated(Manifest, written, path).added_to(manifest)
        if (path := folder / SPELLINGS).is_file():
            tables = dict(_expanded(_toml(path), shape, path))
            spelled |= validated(dict[str, Spelling], tables, path)
    return Book(name, manifest, spelled=spelled, words=shape.words)


def _expanded(tables: Mapping[str, Any], shape: Expansion, path: Path) -> list[tuple[str, Any]]:
    try:
        return list(expanded(tables, shape))
    except FormulaError as error:
        raise GraderError(f"{path}: {error}") from None


def _quantities(path: Path, shape: Expansion) -> list[tuple[str, Quantity]]:
    tables = _expanded(_toml(path), shape, path)
    # By position, since a name may come twice. A fault is reported under the name.
    names = [name for name, _ in tables]
    batches: list[dict[str, Any]] = [{} for _ in range(max(map(names.count, names), default=0))]
    for name, table in tables:
        next(batch for batch in batches if name not in batch)[name] = table
    read = (item for batch in batches for item in validated(dict[Identifier, Quantity], batch, path).items())
    return list(read)
