"""What a recorded run has found so far. Marked code writes to it. See keepgreen_marks.py and recording.ts."""

from __future__ import annotations

from typing import Dict

from keepgreen_channel import Channel

# A set of functions, each named by its file and its name. A dict is quicker to write to.
Functions = Dict[str, None]


class Sharing:
    """While any block of this is open, in any thread or task, what runs is shared."""

    def __init__(self, sinks: list[Functions], shared: Functions) -> None:
        self.sinks, self.shared = sinks, shared

    def __enter__(self) -> None:
        self.sinks.append(self.shared)

    def __exit__(self, *error: object) -> None:
        self.sinks.pop()


class Tally:
    """What runs outside any test, at import or in a fixture of several tests may serve every test, and is `shared`."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.shared: Functions = {}
        self.told: set[str] = set()
        # From now on every test may depend on code out of sight.
        self.is_blind = False
        self.turn_to(self.shared)

    def turn_to(self, sink: Functions) -> None:
        # A function notes itself in the last of these.
        self.sinks = [sink]
        self.sharing = Sharing(self.sinks, self.shared)
        # This test ran code out of sight.
        self.is_opaque = False

    def begin_test(self) -> None:
        self.turn_to({})

    def end_test(self, unit: str, name: str) -> None:
        entered, is_opaque = self.sinks[0], self.is_opaque or self.is_blind
        self.turn_to(self.shared)
        self.tell_shared()
        self.channel.send("trace", unit=unit, name=name, functions=list(entered), opaque=is_opaque)

    def tell_shared(self) -> None:
        fresh = set(self.shared.copy()) - self.told
        self.told |= fresh
        if fresh:
            self.channel.send("shared", functions=sorted(fresh))

    def note(self, function: str) -> None:
        self.sinks[-1][function] = None

    def loading(self, module: str) -> Sharing:
        self.sinks[0][module] = None
        return self.sharing

    def lose_sight(self) -> None:
        self.is_opaque = True
        self.is_blind |= self.is_sharing()

    def is_sharing(self) -> bool:
        return self.sinks[-1] is self.shared
