"""Tiercel's spies on the lab's hosts."""

import json
import shutil
import signal
import subprocess
import uuid
from pathlib import Path

from . import LabError, network, processes, services
from .layout import COMPUTES, HOSTS, LAUNCHER, PORTS, SOURCE, SPY_HOME, off_switch

WANTED = SPY_HOME / "wanted"  # While it exists, a host that is switched on starts its spy.


def enrol(config: Path, door: bool) -> None:
    """Begins afresh: a spy's log and epoch belong to the Tiercel that it reported to."""
    stop()
    shutil.rmtree(SPY_HOME, ignore_errors=True)
    SPY_HOME.mkdir()
    listen = f"{network.TIERCEL if network.is_up() else '127.0.0.1'}:{PORTS['door']}"
    config = config.resolve()
    command = [str(LAUNCHER), "enrol", *HOSTS, f"--config={config}", f"--out={SPY_HOME}"]
    command += [f"--listen={listen}"] if door else []
    result = subprocess.run(command, cwd=config.parent, capture_output=True, text=True)
    if result.returncode != 0:
        raise LabError(f"tiercel enrol failed:\n{result.stdout}{result.stderr}")
    for host in HOSTS:
        new_boot(host)
        (SPY_HOME / f"{host}.yaml").write_text(json.dumps(settings(host), indent=2))


def settings(host: str) -> dict[str, object]:
    address = network.address(host) if network.is_up() else "127.0.0.1"
    restart = {"nova-compute": {"command": [str(SOURCE / "lab"), "start", host]}}
    return {
        "host": host,
        "pass": str(SPY_HOME / f"{host}.pass"),
        "data-dir": str(SPY_HOME / host),
        "listen": f"{address}:{PORTS['spy'] + HOSTS.index(host)}",
        **({"restart": restart, "end-guests": True, "cap-guests": "cgroups"} if host in COMPUTES else {}),
    }


def new_boot(host: str) -> None:
    if SPY_HOME.exists():
        (SPY_HOME / f"{host}.boot").write_text(f"{uuid.uuid4()}\n")


def start() -> None:
    if not (SPY_HOME / f"{HOSTS[-1]}.yaml").exists():
        raise LabError("the spies have no passes. Before `tiercel run`: lab spies enrol --config FILE")
    WANTED.touch()
    services.start(*(f"spy-{host}" for host in HOSTS if not off_switch(host).exists()))


def stop() -> None:
    WANTED.unlink(missing_ok=True)
    for name in services.SPIES:
        processes.send(name, signal.SIGTERM)
        processes.send(name, signal.SIGCONT)
    processes.wait_for("the spies to exit", lambda: not any(map(processes.pid_of, services.SPIES)))
