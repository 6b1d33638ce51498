"""Runs a project's tests, once or as a warm server. The request is the file that KEEPGREEN_REQUEST names."""

from __future__ import annotations

import sys

import keepgreen_imports


def main() -> int:
    # These imports are late, so that they find the bytecode that Python was installed with.
    keepgreen_imports.reuse_installed_bytecode()
    from importlib.util import find_spec

    from keepgreen_channel import Channel

    channel = Channel()
    keepgreen_imports.prefer_project(channel.request["root"], channel.request["importRoots"])
    tool = channel.request["tool"] or ("pytest" if find_spec("pytest") else "unittest")

    if tool == "pytest" and not find_spec("pytest"):
        channel.send("missing")
        return 1
    if "--serve" in sys.argv:
        from keepgreen_server import serve

        serve(channel, with_pytest=tool == "pytest")
        channel = Channel()
    if channel.request["loadsNone"]:
        channel.send("end")
        return 0
    if tool == "pytest":
        from keepgreen_pytest import run
    elif tool == "django":
        from keepgreen_django import run
    else:
        from keepgreen_unittest import run
    code = run(channel)
    channel.send_loaded()
    channel.send("end")
    return code


if __name__ == "__main__":
    sys.exit(main())
