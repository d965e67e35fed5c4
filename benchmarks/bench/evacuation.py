import contextlib
import time
from collections import Counter

from labctl import LabError, hosts
from labctl.api import Cloud
from labctl.cloud import guests
from labctl.layout import COMPUTES, SOURCE
from labctl.processes import wait_for

from . import Result
from .stage import a_tiercel, await_nova_calling, compute, lab, say, the_lab

HOST = "compute-3"
SETTINGS: dict[str, object] = {
    "repairs": {"default": "auto"},
    "shared-storage": ["compute-*"],
    "fencing": {"agent": str(SOURCE / "fence_lab"), "hosts": {host: {"options": {"plug": host}} for host in COMPUTES}},
}


def run(short: bool) -> Result:
    """from a host's loss of power to its first evacuation, beside the earliest that Nova would allow one"""
    with the_lab(with_network=True) as cloud, contextlib.ExitStack() as undo:
        undo.callback(readmit, cloud)
        say("Cutting the power with nobody watching")
        began = time.monotonic()
        hosts.power_off(HOST)
        await_nova_calling(cloud, HOST, "down")
        baseline = time.monotonic() - began
        readmit(cloud)

        servers = [cloud.boot(f"benchmark-{number}", HOST) for number in range(2 if short else 10)]
        undo.callback(delete, cloud, servers)
        wait_for("the servers to boot", lambda: all(cloud.server(id)["status"] == "ACTIVE" for id in servers))

        def moves() -> list[str]:
            rows = cloud.get("nova", "/os-migrations?migration_type=evacuation")["migrations"]
            return [row["status"] for row in rows if row["instance_uuid"] in servers]

        def running() -> Counter[str]:
            return Counter(id for host in COMPUTES for id in guests(host) if id in servers)

        with a_tiercel(SETTINGS) as tiercel:
            tiercel.await_witnesses(HOST)
            say(f"Cutting the power of {HOST}, with {len(servers)} servers")
            began = time.monotonic()
            hosts.power_off(HOST)
            wait_for("the first evacuation", moves)
            first = time.monotonic() - began
            wait_for("every guest to run", lambda: len(running()) == len(servers))
            last = time.monotonic() - began
            fenced = tiercel.hooks.arrival(began, "repair.verified", HOST, kind="fence-host") - began
            wait_for("every evacuation to end", lambda: moves() == ["done"] * len(servers))
            if running() != Counter(servers):
                raise LabError(f"not every server runs exactly once: {running()}")
    return Result(first, baseline, "s", {"fenced": fenced, "all_running": last, "servers": len(servers)})


def readmit(cloud: Cloud) -> None:
    lab("power-on", HOST)
    cloud.call("PUT", "nova", f"/os-services/{compute(cloud, HOST)['id']}", {"forced_down": False, "status": "enabled"})
    await_nova_calling(cloud, HOST, "up")


def delete(cloud: Cloud, servers: list[str]) -> None:
    for id in servers:
        cloud.call("DELETE", "nova", f"/servers/{id}")
    wait_for("them to go", lambda: {row["id"] for row in cloud.get("nova", "/servers")["servers"]}.isdisjoint(servers))
