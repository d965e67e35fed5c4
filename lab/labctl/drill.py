"""What `tiercel drill` needs of the lab."""

import contextlib
import json
import os
import signal
import uuid
from pathlib import Path

from . import LabError, cloud, network, processes, services
from .layout import COMPUTES, HOLDS, PORTS, PROXIED, PROXY_ADDRESS, SOURCE, STATE
from .settings import write_addresses, write_settings

NAMES = [name for tier in services.TIERS for name in tier if name != "epmd"]
PROTOCOLS = {"rabbitmq": "amqp", "mariadb": "mysql"}


def settings() -> dict[str, object]:
    ports = {name: port for name in NAMES if (port := services.SERVICES[name].port) in PORTS.values()}
    return {
        "cloud": "lab",
        "lab": str(SOURCE / "lab"),
        "server": {
            "host": COMPUTES[0],
            "image": "tiny",
            "network": "private",
            "flavor": "small",
            "larger-flavor": "medium",
        },
        "services": {
            name: {"program": "nova-compute", "host": name} if name in COMPUTES else {"host": "controller"}
            for name in NAMES
        },
        "proxies": [
            {
                "service": name,
                "protocol": PROTOCOLS.get(name, "http"),
                "listen": f"{PROXY_ADDRESS}:{port}",
                "to": f"127.0.0.1:{port}",
            }
            for name, port in ports.items()
        ],
    }


def print_settings() -> None:
    print(json.dumps(settings(), indent=2))


def point(at_proxies: bool) -> None:
    """The broker, the database and the guests run on."""
    if at_proxies and network.is_up():
        raise LabError("the computes cannot reach the proxies from their namespaces. First: lab network down")
    if at_proxies and not services.is_listening(PORTS["mariadb"], PROXY_ADDRESS):
        raise LabError("no proxy listens. `tiercel drill` starts them, and then runs this command itself.")
    PROXIED.touch() if at_proxies else PROXIED.unlink(missing_ok=True)
    # Before any is ended, since a spy may start it again at once.
    write_settings()
    cloud.start("epmd", *PROTOCOLS)
    write_addresses()
    for name in NAMES:
        if name not in PROTOCOLS:
            processes.end(name)
    cloud.up()


def state(service: str) -> None:
    pid = processes.pid_of(service)
    with contextlib.suppress(OSError):
        if pid:
            print("frozen" if "State:\tT" in Path(f"/proc/{pid}/status").read_text() else "running", pid)
            return
    print("stopped")


def hold_of(host: str) -> Path:
    return HOLDS / f"hypervisor-{host}"


def hang(host: str) -> None:
    HOLDS.mkdir(exist_ok=True)
    hold_of(host).touch()


def unhang(host: str) -> None:
    print(len(hold_of(host).read_text().split()) if hold_of(host).exists() else 0)
    hold_of(host).unlink(missing_ok=True)


def end_guest(host: str, server: str) -> None:
    try:
        file = STATE / "guests" / host / str(uuid.UUID(server))
    except ValueError as error:
        raise LabError(f"{server} is not a server's id.") from error
    if pid := cloud.guests(host).get(server):
        os.killpg(os.getpgid(pid), signal.SIGKILL)
    file.unlink(missing_ok=True)
