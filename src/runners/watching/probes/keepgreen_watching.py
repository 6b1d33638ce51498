"""In a watched command, asks keepgreen whether this program is to run. See protocol.ts."""

from __future__ import annotations

import os
import sys

WATCH = 70
RUN = 71


def ask_if_watched() -> None:
    """A virtual environment's programs come before the stand-ins on PATH, or are called by their paths."""
    if not os.environ.get("KEEPGREEN_WATCH"):
        return
    import subprocess

    os.environ["KEEPGREEN_STEPS"] = f"{os.environ.get('KEEPGREEN_STEPS', '')} {os.getpid()}"
    # Before 3.10 the name of a module is not known yet, and only a script can be told.
    args = getattr(sys, "orig_argv", ["", *getattr(sys, "argv", [])])[1:]
    asker = [os.environ["KEEPGREEN_NODE"], os.path.join(os.environ["KEEPGREEN_PROBES"], "ask.cjs")]
    env = {**os.environ, "KEEPGREEN_NODE_OPTIONS": os.environ.get("NODE_OPTIONS", ""), "NODE_OPTIONS": ""}
    answer = subprocess.call([*asker, sys.executable, *args], env=env, stdin=subprocess.DEVNULL)
    if answer == RUN:
        del os.environ["KEEPGREEN_WATCH"]
    elif answer != WATCH:
        os._exit(answer)
