"""Reads from a function's syntax whether it may keep something for a later call, as a cache or a registry does."""

from __future__ import annotations

import ast
import re
from typing import NamedTuple, Union

# No variable has this name.
ANYWHERE = "*"
MEMOIZER = re.compile("cache|memo|lazy|once|singleton|reify|jit|compile", re.IGNORECASE)
ADDERS = {"add", "append", "appendleft", "extend", "insert", "put", "set", "setdefault", "update"}
MUTATORS = {*ADDERS, "clear", "discard", "pop", "popitem", "popleft", "remove", "reverse", "sort"}
SETTERS = {"setattr", "__setattr__", "__setitem__"}
READERS = {"get", "setdefault", "items", "values"}
MAKERS = re.compile("_?[A-Z].*|list|dict|set|bytearray|sorted|range|(deep)?copy|defaultdict|deque|fromkeys|split|zeros")

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]


class Root(NamedTuple):
    """The variable that an expression leads from."""

    name: str
    # The expression is something that the variable's object holds, and that may be older than the object.
    is_part: bool = False


def memoized_by_call(module: ast.Module) -> set[str]:
    """The names that the module hands to a memoizer, as in `get = lru_cache()(load)`."""
    plain = [node for node in module.body if isinstance(node, (ast.Assign, ast.AnnAssign))]
    calls = [node for statement in plain for node in ast.walk(statement) if isinstance(node, ast.Call)]
    wrapped = [arg for call in calls if MEMOIZER.search(ast.dump(call.func)) for arg in call.args]
    return {arg.id for arg in wrapped if isinstance(arg, ast.Name)}


def stores_of(function: Function) -> set[str]:
    """The parameters whose objects it changes, and ANYWHERE if it changes any other that it did not make."""
    if is_test(function):
        return set()
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    is_memoized = any(MEMOIZER.search(ast.dump(decorator)) for decorator in function.decorator_list)
    if is_memoized or any(isinstance(node, (ast.Global, ast.Nonlocal)) for node in nodes):
        return {ANYWHERE}
    bindings = [binding for node in nodes for binding in bindings_of(node)]
    written: set[Root] = set()
    pending = [root_of(target) for node in nodes for target in targets_of(node)]
    while pending:
        root = pending.pop()
        if root and root not in written:
            written.add(root)
            pending += [part_of(origin) if root.is_part else origin for name, origin in bindings if name == root.name]
    parameters = {node.arg for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)}
    collected = {node.arg for node in (function.args.vararg, function.args.kwarg) if node}
    own = {name for name, _ in bindings} - parameters
    written -= {Root(name) for name in collected}
    return {name if name in parameters and not is_part else ANYWHERE for name, is_part in written if name not in own}


def hands_to(function: Function, keepers: set[str]) -> bool:
    """Whether it passes a value to a function of one of these names, as in `remember(key, load())`."""
    nodes = list(ast.walk(function))
    own = {name for node in nodes for name, _ in bindings_of(node)}

    def carries_value(call: ast.Call) -> bool:
        receiver = getattr(call.func, "value", None)
        return bool(call.args or call.keywords) or isinstance(receiver, ast.Call) or getattr(receiver, "id", "") in own

    calls = [node for node in nodes if isinstance(node, ast.Call) and callee_of(node) in keepers]
    return not is_test(function) and any(carries_value(call) and not is_dispatch(function, call) for call in calls)


def is_dispatch(function: Function, call: ast.Call) -> bool:
    """Whether the function is no more than `return compiled(f)(*args)`, in which nothing runs before this call."""
    first = function.body[0]
    is_all = isinstance(first, ast.Return) and isinstance(first.value, ast.Call) and first.value.func is call
    operands = [getattr(call.func, "value", call.func), *call.args, *call.keywords]
    return is_all and all(isinstance(operand, ast.Name) for operand in operands)


def is_test(function: Function) -> bool:
    return function.name.startswith("test")


def targets_of(node: ast.AST) -> list[ast.expr]:
    """The objects that this node changes."""
    if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
        return [node.value]
    if not isinstance(node, ast.Call):
        return []
    if callee_of(node) in SETTERS:
        return node.args[:1]
    return [node.func.value] if callee_of(node) in MUTATORS and isinstance(node.func, ast.Attribute) else []


def bindings_of(node: ast.AST) -> list[tuple[str, Root | None]]:
    """The names that this node assigns, each with where its object comes from."""
    if isinstance(node, ast.Assign):
        targets, origin = node.targets, root_of(node.value)
    elif isinstance(node, (ast.AnnAssign, ast.NamedExpr)):
        targets, origin = [node.target], root_of(node.value)
    elif isinstance(node, (ast.For, ast.comprehension)):
        targets, origin = [node.target], part_of(root_of(node.iter))
    else:
        return []
    names = [name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
    return [(name.id, origin) for name in names if isinstance(name.ctx, ast.Store)]


def root_of(node: ast.expr | None) -> Root | None:
    """Nothing, if the expression makes a new object."""
    if isinstance(node, ast.Name):
        return Root(node.id)
    if isinstance(node, (ast.Attribute, ast.Subscript)):
        return part_of(root_of(node.value))
    if isinstance(node, ast.BoolOp):
        return first_root(node.values)
    if isinstance(node, ast.IfExp):
        return first_root([node.body, node.orelse])
    if isinstance(node, ast.Tuple):
        return first_root(node.elts)
    if isinstance(node, ast.Await):
        return root_of(node.value)
    if not isinstance(node, ast.Call) or MAKERS.fullmatch(callee_of(node)):
        return None
    return root_of(node.func) if callee_of(node) in READERS else Root(ANYWHERE)


def first_root(choices: list[ast.expr]) -> Root | None:
    return next(filter(None, map(root_of, choices)), None)


def part_of(root: Root | None) -> Root | None:
    return root and Root(root.name, is_part=True)


def callee_of(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")
