"""Lets `lab wedge HOST` block nova-compute's event loop, as a call into a hung library does."""

import os
from pathlib import Path

import eventlet
from eventlet import hubs, patcher

RUN = Path(os.environ["LAB_HOME"], "run")


def listen(host: str) -> None:
    pipe = RUN / f"{host}.wedge"
    pipe.unlink(missing_ok=True)
    os.mkfifo(pipe)
    eventlet.spawn_n(obey, os.open(pipe, os.O_RDWR))


def obey(pipe: int) -> None:
    """Nothing polls, so an idle compute sleeps as long as a real one, and a wedged one never wakes."""
    blocking = patcher.original("os")
    while True:
        hubs.trampoline(pipe, read=True)
        while blocking.read(pipe, 1) == b"w":
            pass
