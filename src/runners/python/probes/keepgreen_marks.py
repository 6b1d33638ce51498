"""Makes each function of a module note in the tally that it was entered. A trace function would cost ten times more."""

from __future__ import annotations

import ast
from typing import Iterator, Union

# A builtin of the recorded run. Python mangles no name that ends like this.
TALLY = "__keepgreen__"

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]


def mark(module: ast.Module, path: str) -> None:
    """Lines keep their numbers, and functions their frames and variables."""
    for function in outer_functions_in(module):
        insert(function, [note_of(f"{path} {function.name}")])
    insert(module, [], f"{TALLY}.loading({f'{path} <module>'!r})")


def note_of(name: str) -> str:
    """Even what is shared counts for the running test, which is then among the first to run when it changes."""
    return f"{TALLY}.sinks[-1][{name!r}] = {TALLY}.sinks[0][{name!r}] = None"


def outer_functions_in(node: ast.AST) -> Iterator[Function]:
    """An inner function is a part of the outer one, which has been entered."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield child
        elif not isinstance(child, ast.expr):
            yield from outer_functions_in(child)


def insert(owner: ast.Module | Function, prologue: list[str], block: str | None = None) -> None:
    """Puts statements before a body, and all of it in a `with` block. What has to come first stays first."""
    start = 0 if ast.get_docstring(owner, clean=False) is None else 1
    while start < len(owner.body) and getattr(owner.body[start], "module", None) == "__future__":
        start += 1
    rest = owner.body[start:]
    if not rest and isinstance(owner, ast.Module):
        return
    place = rest[0] if rest else owner.body[-1]
    body = [*(statement_at(place, line) for line in prologue), *rest]
    if block:
        wrapper = statement_at(place, f"with {block}: pass")
        wrapper.body, body = body, [wrapper]
    owner.body[start:] = body


def statement_at(place: ast.stmt, source: str) -> ast.stmt:
    statement = ast.parse(source).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
