"""What can befall a whole host: its power, its network, and the event loop of its compute."""

import contextlib
import fcntl
import os
import signal
from collections.abc import Iterator

from . import LabError, cloud, network, processes, services, spies
from .layout import COMPUTES, HOSTS, RUN, off_switch


def is_on(host: str) -> bool:
    return not off_switch(host).exists()


@contextlib.contextmanager
def switching(host: str) -> Iterator[None]:
    """A person and the fence agent may reach for the switch together."""
    with open(RUN / f"{host}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def power_off(host: str) -> None:
    """The network goes first and then the spy, so that nothing gets a last word out."""
    with switching(host):
        if network.is_up():
            network.cut(host, "all", network.POWER)
        for name in (f"spy-{host}", host):
            processes.end(name)
        cloud.kill_guests(host)
        processes.wait_for(f"the guests of {host} to exit", lambda: not cloud.guests(host))
        off_switch(host).touch()


def power_on(host: str) -> None:
    """Its guests stay off, as they do on a real compute."""
    with switching(host):
        if is_on(host):
            return
        spies.new_boot(host)
        if network.is_up():
            # Or the broker would give messages to the last life's connections until they timed out.
            for name in services.links(host):
                processes.end(name)
            network.mend(host, network.POWER)
            services.start(*services.links(host))
        off_switch(host).unlink()
    cloud.start(host, *([f"spy-{host}"] if spies.WANTED.exists() else []))


def network_up() -> None:
    if not network.is_up():
        with moving():
            network.create()
            services.start(*services.LINKS)
            for host in COMPUTES:
                if not is_on(host):
                    network.cut(host, "all", network.POWER)


def network_down() -> None:
    if network.is_up():
        with moving():
            for name in services.LINKS:
                processes.end(name)
            network.remove()


@contextlib.contextmanager
def moving() -> Iterator[None]:
    """A process cannot be moved to another namespace, so the computes start again. Their guests run on."""
    if any(processes.pid_of(name) for name in services.SPIES):
        raise LabError("the spies' addresses would change. First: lab spies stop")
    running = [host for host in COMPUTES if processes.pid_of(host)]
    try:
        yield
        for host in running:
            processes.end(host, signal.SIGKILL)
    finally:
        cloud.start(*running)


def partition(host: str, sides: list[str]) -> None:
    for side in sides:
        network.cut(host, side, network.PARTITION)


def heal() -> None:
    for host in HOSTS:
        network.mend(host, network.PARTITION)


def wedge(host: str) -> None:
    if not tell_compute(host, b"w"):
        raise LabError(f"{host} is not running. Try: lab start {host}")


def unwedge(host: str) -> None:
    tell_compute(host, b"u")


def tell_compute(host: str, letter: bytes) -> bool:
    """See drivers/lab_wedge.py."""
    try:
        pipe = os.open(RUN / f"{host}.wedge", os.O_WRONLY | os.O_NONBLOCK)
    except OSError:
        return False
    os.write(pipe, letter)
    os.close(pipe)
    return True
