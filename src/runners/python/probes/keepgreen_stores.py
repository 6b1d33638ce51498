"""Reads from a function's source whether it may keep something for a later call, as a cache or a registry does."""

from __future__ import annotations

import ast
import inspect
import re
import tokenize
from functools import lru_cache
from types import CodeType

# No variable has this name.
ANYWHERE = "*"
# After a name: something that its object holds, and that may be older than the object is.
PART = "."
MEMOIZER = re.compile("cache|memo|lazy|once|singleton|reify", re.IGNORECASE)
MUTATORS = {"add", "append", "appendleft", "extend", "insert", "put", "set", "setdefault", "update"}
SETTERS = {"setattr", "__setattr__", "__setitem__"}


def stores_of(code: CodeType) -> set[str]:
    """The variables that it writes through, less those that hold what it made itself."""
    try:
        block = "".join(inspect.getblock(lines_of(code.co_filename)[code.co_firstlineno - 1 :]))
        function = ast.parse(f"if True:\n{block}").body[0].body[0] if block[0].isspace() else ast.parse(block).body[0]
        return stores_in(function) if isinstance(function, (ast.FunctionDef, ast.AsyncFunctionDef)) else set()
    except Exception:
        return {ANYWHERE}


def stores_in(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    if any(MEMOIZER.search(ast.dump(decorator)) for decorator in function.decorator_list):
        return {ANYWHERE}
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    if any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in nodes):
        return {ANYWHERE}
    bindings = [binding for node in nodes for binding in bindings_of(node)]
    roots = list({root_of(target) for node in nodes for target in targets_of(node)} - {None})
    # A list visits what is added while it is walked, which follows aliases of aliases.
    for root in roots:
        origins = [origin for name, origin in bindings if origin and name == root.rstrip(PART)]
        roots.extend({part_of(origin) if root.endswith(PART) else origin for origin in origins}.difference(roots))
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    own = {name for name, _ in bindings} - parameters
    return {root for root in roots if root.rstrip(PART) not in own}


def targets_of(node: ast.AST) -> list[ast.expr]:
    """The objects that this node changes."""
    if isinstance(node, (ast.Attribute, ast.Subscript)) and isinstance(node.ctx, ast.Store):
        return [node.value]
    if not isinstance(node, ast.Call):
        return []
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
    if name in SETTERS:
        return node.args[:1]
    return [node.func.value] if name in MUTATORS and isinstance(node.func, ast.Attribute) else []


def bindings_of(node: ast.AST) -> list[tuple[str, str | None]]:
    """The names that this node assigns, each with the variable whose object it may be a part of."""
    if isinstance(node, ast.Assign):
        targets, value = node.targets, node.value
    elif isinstance(node, (ast.AnnAssign, ast.NamedExpr)):
        targets, value = [node.target], node.value
    elif isinstance(node, (ast.For, ast.comprehension)):
        targets, value = [node.target], ast.Attribute(node.iter, "item")
    else:
        return []
    names = [name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
    return [(name.id, root_of(value)) for name in names if isinstance(name.ctx, ast.Store)]


def root_of(node: ast.expr | None) -> str | None:
    """The variable that an expression leads from. Nothing, if it makes a new object."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return part_of(root_of(node.value))
    if isinstance(node, (ast.BoolOp, ast.IfExp)):
        choices = node.values if isinstance(node, ast.BoolOp) else [node.body, node.orelse]
        return next(filter(None, map(root_of, choices)), None)
    if not isinstance(node, ast.Call):
        return None
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    if name in ("type", "globals"):
        return ANYWHERE
    if name in ("vars", "getattr"):
        return part_of(root_of(node.args[0])) if node.args else None
    return root_of(node.func) if name in ("get", "setdefault", "items", "values") else None


def part_of(root: str | None) -> str | None:
    return root and root.rstrip(PART) + PART


@lru_cache(maxsize=None)
def lines_of(path: str) -> list[str]:
    with tokenize.open(path) as file:
        return file.readlines()
