"""Making and joining PDFs."""

import io
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from grader.common.parallel import map_all
from grader.common.progress import Progress
from grader.views.pages import TEMPLATES

if TYPE_CHECKING:
    import typst

R = TypeVar("R")

_LAST_LATIN_LETTER = "\u017f"


def compile_pdf(template: str, document: Mapping[str, Any]) -> bytes:
    """`document` reaches the template as JSON, so nothing in it can act as markup."""
    inputs = {"doc": json.dumps(document, ensure_ascii=False)}
    content = _compiler(template).compile(format="pdf", sys_inputs=inputs, pdf_tags=False)
    assert isinstance(content, bytes)
    return content


def is_printable(text: str) -> bool:
    """Whether this computer has a font for every letter. This compiles, so see `compile_all`."""
    import typst

    if max(text, default="") <= _LAST_LATIN_LETTER:
        return True
    try:
        # An ordinary PDF gets a box for a missing letter, where an archival one is refused.
        _compiler("letters.typ").compile(format="pdf", sys_inputs={"text": text}, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


@cache
def _compiler(template: str) -> "typst.Compiler":
    import typst

    # The templates name fonts that typst carries. The computer's own supply the letters that those lack.
    return typst.Compiler(TEMPLATES / "print" / template, root=TEMPLATES, font_paths=typst.Fonts())


def compile_all(work: Callable[[str], R], students: Sequence[str], task: str, progress: Progress) -> list[R]:
    """`map_all` for work that compiles.

    A fork leaves typst's threads behind, and the child would wait for them for ever. So this process
    compiles nothing before the fork, and does not fork once it has compiled.
    """
    if _compiler.cache_info().currsize:
        results = []
        for student in students:
            results.append(work(student))
            progress(task, len(results), len(students))
        return results
    # `map_all` does its first item before it forks.
    done = map_all(
        lambda student: [work(student)] if student else [],
        ["", *students],
        task,
        lambda task, count, total: progress(task, count - 1, total - 1),
    )
    return [result for results in done for result in results]


def joined(documents: Iterable[bytes]) -> bytes:
    """One PDF in which each of these starts on a fresh leaf when printed on both sides."""
    import pypdfium2

    content = io.BytesIO()
    with pypdfium2.PdfDocument.new() as whole:
        for document in documents:
            with pypdfium2.PdfDocument(document) as one:
                whole.import_pages(one)
                if len(one) % 2:
                    whole.new_page(*one.get_page_size(0)).close()
        whole.save(content)
    return content.getvalue()
