"""A fence agent for the lab's computes. It speaks as ClusterLabs' agents do: options on standard input."""

import signal
import sys
from datetime import datetime, timezone

from . import LabError, hosts
from .layout import COMPUTES, RUN

CALLS = RUN / "fence.calls"
FAULT = RUN / "fence.fault"
MOODS = {
    "works": "let the fence agent work",
    "fails": "make every call fail",
    "hangs": "make it never answer",
    "lies": "make it report success and switch nothing",
}
SUCCESS, FAILURE, IS_OFF = 0, 1, 2


def set_mood(mood: str) -> None:
    FAULT.write_text(mood)


def calls() -> None:
    print(CALLS.read_text() if CALLS.exists() else "", end="")


def main() -> int:
    lines = [line.strip() for line in sys.stdin]
    options = {name: value for name, _, value in (line.partition("=") for line in lines if not line.startswith("#"))}
    action, plug = options.get("action", "reboot").lower(), options.get("plug", options.get("port", ""))
    try:
        note(action, plug, "called")
        status = act(action, plug, FAULT.read_text() if FAULT.exists() else "works")
    except (LabError, OSError) as error:
        print(f"Failed: {error}", file=sys.stderr)
        status = FAILURE
    if RUN.exists():
        note(action, plug, str(status))
    return status


def note(action: str, plug: str, outcome: str) -> None:
    with open(CALLS, "a") as log:
        log.write(f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%S.%fZ} {action} {plug or '-'} {outcome}\n")


def act(action: str, plug: str, mood: str) -> int:
    if mood == "hangs":
        signal.pause()
    if mood == "fails":
        raise LabError("the power controller cannot be reached")
    if action in ("list", "monitor"):
        print(*(f"{host}," for host in COMPUTES if action == "list"), sep="\n")
        return SUCCESS
    if action not in ("status", "off", "on", "reboot"):
        raise LabError(f"there is no action {action}")
    if plug not in COMPUTES:
        raise LabError(f"plug must be one of {', '.join(COMPUTES)}")
    if action == "status":
        on = hosts.is_on(plug)
        print("Status:", "ON" if on else "OFF")
        return SUCCESS if on else IS_OFF
    if action != "on" and mood != "lies":
        hosts.power_off(plug)
    if action != "off" and mood != "lies":
        hosts.power_on(plug)
    print("Success:", {"off": "Powered OFF", "on": "Powered ON", "reboot": "Rebooted"}[action])
    return SUCCESS
