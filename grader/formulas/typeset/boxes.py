"""Laid-out maths, as plain data that JSON can carry. Every text in it is text and never markup.

| `kind`     | Fields                  | Is                                                        |
| ---------- | ----------------------- | --------------------------------------------------------- |
| `row`      | `items`                 | boxes side by side                                        |
| `symbol`   | `text`                  | one letter, in italics                                    |
| `word`     | `text`                  | upright letters, such as SSE, log or Σ                    |
| `number`   | `text`                  | digits, with the language's decimal mark                  |
| `operator` | `text`                  | a sign between two operands, with space on both sides     |
| `sign`     | `text`                  | a sign with no space around it, such as the minus of −3   |
| `times`    |                         | a product written with no sign: a thin space              |
| `fraction` | `above`, `below`        |                                                           |
| `root`     | `body`                  |                                                           |
| `brackets` | `open`, `body`, `close` | round or square brackets, or bars                         |
| `sub`      | `base`, `sub`           |                                                           |
| `sup`      | `base`, `sup`           |                                                           |
| `subsup`   | `base`, `sub`, `sup`    |                                                           |
| `accent`   | `base`, `mark`          | `mark` is `bar` or `hat`                                  |
"""

from typing import Any

# Boxes are shared between formulas, so they are never changed once made.
Box = dict[str, Any]

TIMES: Box = {"kind": "times"}


def leaf(kind: str, text: str) -> Box:
    return {"kind": kind, "text": text}


def letters(text: str) -> Box:
    return leaf("symbol" if len(text) == 1 and text != "Σ" else "word", text)


def row(*boxes: Box) -> Box:
    items = [item for box in boxes for item in items_of(box)]
    return items[0] if len(items) == 1 else {"kind": "row", "items": items}


def items_of(box: Box) -> list[Box]:
    return box["items"] if box["kind"] == "row" else [box]


def brackets(body: Box, opening: str = "(", closing: str = ")") -> Box:
    return {"kind": "brackets", "open": opening, "body": body, "close": closing}


def lowered(base: Box, sub: Box) -> Box:
    if base["kind"] == "sup":
        return base | {"kind": "subsup", "sub": sub}
    return {"kind": "sub", "base": base, "sub": sub}


def raised(base: Box, sup: Box) -> Box:
    if base["kind"] == "sub":
        return base | {"kind": "subsup", "sup": sup}
    return {"kind": "sup", "base": base, "sup": sup}
