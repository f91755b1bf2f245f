"""The server's pages, and the pages that exist as files, in one frame."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import current_app, get_flashed_messages, request, url_for
from flask_wtf.csrf import generate_csrf
from markupsafe import Markup

from grader.language import Language
from grader.views.pages import environment, surrounded
from grader.web.access import person

TEMPLATES = Path(__file__).parent / "templates"
ENGLISH = Language()


def page(template: str, language: Language = ENGLISH, /, **context: Any) -> str:
    """One of our templates, which extend `web/layout.html` or a page of `views`."""
    return _render(template, language, _frame(language) | context)


def framed(view: Callable[[], str], language: Language = ENGLISH, **context: Any) -> str:
    """A page of `views`, such as the report, with the server's navigation. Its template gets `context`."""
    with surrounded(_frame(language) | context):
        return view()


def base_url() -> str:
    """The site's address as others reach it, with no last slash."""
    return str(current_app.config.get("PUBLIC_URL") or request.url_root).rstrip("/")


def _frame(language: Language) -> dict[str, Any]:
    shared = {
        "nonce": getattr(request, "csp_nonce", ""),
        "person": person,
        "url_for": url_for,
        "csrf_token": generate_csrf,
        "csrf_field": _csrf_field,
    }
    navigation = _render("web/navigation.html", language, shared | {"flashed": get_flashed_messages(True)})
    style = Markup('<link rel="stylesheet" href="{}">').format(url_for("static", filename="web.css"))
    return shared | {"navigation": Markup(navigation), "served_head": style}


def _render(template: str, language: Language, context: dict[str, Any]) -> str:
    return environment(language, TEMPLATES).get_template(template).render(context)


def _csrf_field() -> Markup:
    return Markup('<input type="hidden" name="csrf_token" value="{}">').format(generate_csrf())
