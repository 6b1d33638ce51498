"""Makes each function of a module note in the tally that it was entered. A trace function would cost ten times more."""

from __future__ import annotations

import ast
from typing import Iterator

from keepgreen_stores import ANYWHERE, Function, hands_to, memoized_by_call, stores_of

# A builtin of the recorded run. Python mangles no name that ends like this.
TALLY = "__keepgreen__"
CONSTRUCTORS = ("__init__", "__post_init__")


def mark(module: ast.Module, path: str) -> None:
    """Lines keep their numbers, and functions their frames and variables."""
    memoized = memoized_by_call(module)
    functions = [(function, is_inner, stores_of(function)) for function, is_inner in functions_in(module)]
    keepers = {function.name for function, _, stores in functions if ANYWHERE in stores}
    # Decided before any body is changed.
    keeps = [one.name in memoized or (keepers and hands_to(one, keepers)) for one, _, _ in functions]
    for (function, is_inner, stores), is_keeper in zip(functions, keeps):
        # An inner function is a part of the outer one, which has been entered.
        note = [] if is_inner else [note_of(f"{path} {function.name}")]
        if is_keeper or ANYWHERE in stores:
            function.body = [Pauses().visit(statement) for statement in function.body]
            insert(function, note, f"{TALLY}.sharing")
        elif stores:
            insert(function, note, block_for(stores))
        else:
            insert(function, note)
        if function.name in CONSTRUCTORS:
            insert(function, [f"{TALLY}.adopt({first.arg})" for first in parameters_of(function)[:1]])
    insert(module, [], f"{TALLY}.loading({f'{path} <module>'!r})")


class Pauses(ast.NodeTransformer):
    """Leaves the shared block for each plain `yield`: a whole test runs while its fixture waits at one."""

    def visit_Expr(self, statement: ast.Expr) -> ast.stmt:
        is_plain = isinstance(statement.value, ast.Yield) and isinstance(statement.value.value, (ast.Name, type(None)))
        if not is_plain:
            return statement
        wrapper = statement_at(statement, f"with {TALLY}.pausing: pass")
        wrapper.body = [statement]
        return wrapper

    def visit_FunctionDef(self, inner: Function) -> Function:
        return inner

    visit_AsyncFunctionDef = visit_FunctionDef


def note_of(name: str) -> str:
    """Even what is shared counts for the running test, which is then among the first to run when it changes."""
    return f"{TALLY}.sinks[-1][{name!r}] = {TALLY}.sinks[0][{name!r}] = None"


def block_for(stores: set[str]) -> str:
    """What runs inside it is shared, unless the running test made each object that is changed."""
    are_own = " and ".join(f"{TALLY}.id({name}) in {TALLY}.own" for name in sorted(stores))
    return f"{TALLY}.unshared if {are_own} else {TALLY}.sharing"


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
