"""Runs `alembic check` on a scratch database that the migrations have just built. Takes alembic's own arguments."""

from __future__ import annotations

import os
import signal
import sys
from typing import Any

from alembic.config import CommandLine  # type: ignore[import-not-found, unused-ignore]
from alembic.operations import ops  # type: ignore[import-not-found, unused-ignore]
from keepgreen_scratch import Scratch


def describe(difference: Any) -> str:
    """Such as `add_column item price`. What follows a dictionary is the old value and the new."""
    words: list[str] = []
    for part in difference:
        if isinstance(part, dict):
            break
        if isinstance(part, str):
            words.append(part)
        elif part is not None:
            words.append(str(part.name or ",".join(map(str, part.columns))))
    return " ".join(words)


def report_differences(scratch: Scratch) -> None:
    as_diffs = ops.OpContainer.as_diffs

    def reporting(self: Any) -> Any:
        # The project has done without what was refused, such as a cache that it tries when it is imported.
        scratch.refusal = None
        differences = as_diffs(self)
        for group in differences:
            for difference in group if isinstance(group, list) else [group]:
                print(f"keepgreen difference: {describe(difference)}")
        return differences

    setattr(ops.UpgradeOps, "as_diffs", reporting)  # noqa: B010


def main(args: list[str]) -> None:
    options = args[: args.index("check")]
    with Scratch() as scratch:
        try:
            CommandLine().main([*options, "upgrade", "heads"])
            report_differences(scratch)
            CommandLine().main(args)
        finally:
            if scratch.refusal:
                print(f"keepgreen refusal: {scratch.refusal}")


# The scratch database is dropped on the way out.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
sys.path[0] = os.getcwd()
main(sys.argv[1:])
