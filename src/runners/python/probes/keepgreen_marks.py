"""Makes each function of a module note in the tally that it was entered. A trace function would cost ten times more."""

from __future__ import annotations

import ast
from typing import Iterator, Union

from keepgreen_stores import ANYWHERE, memoized_by_call, stores_of

# A builtin of the recorded run. Python mangles no name that ends like this.
TALLY = "__keepgreen__"
CONSTRUCTORS = ("__init__", "__post_init__")

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]


def mark(module: ast.Module, path: str) -> None:
    """Lines keep their numbers, and functions their frames and variables."""
    memoized = memoized_by_call(module)
    for function, is_inner in list(functions_in(module)):
        stores = {ANYWHERE} if function.name in memoized else stores_of(function)
        # An inner function is a part of the outer one, which has been entered.
        prologue = [] if is_inner else [f"{TALLY}.sinks[-1][{f'{path} {function.name}'!r}] = None"]
        if stores:
            block = "sharing" if ANYWHERE in stores else f"changing({', '.join(sorted(stores))})"
            insert(function, prologue, f"{TALLY}.{block}")
        else:
            insert(function, prologue)
        if function.name in CONSTRUCTORS:
            insert(function, [f"{TALLY}.adopt({first.arg})" for first in parameters_of(function)[:1]])
    insert(module, [], f"{TALLY}.loading({f'{path} <module>'!r})")


def functions_in(node: ast.AST, is_inner: bool = False) -> Iterator[tuple[Function, bool]]:
    for child in ast.iter_child_nodes(node):
        is_function = isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef))
        if is_function:
            yield child, is_inner
        if not isinstance(child, ast.expr):
            yield from functions_in(child, is_inner or is_function)


def parameters_of(function: Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args]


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
