import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from labctl import LabError, processes
from labctl.layout import LAUNCHER, SOURCE, STATE

from . import Result
from .stage import a_tiercel, lab, say, the_lab

SHOP = SOURCE.parent / "docs/examples/shop.yaml"
IMAGE = "scripted-slow"
APPS = ["app1", "app2", "app3"]


def run(short: bool) -> Result:
    """the example stack, with a 20 s boot, until its balancer is set up, beside Heat with wait conditions"""
    ours, theirs = [], []
    settings: dict[str, object] = {"stacks": {"gateway": {"listen": "127.0.0.1:19477"}}}
    with the_lab(), tempfile.TemporaryDirectory(prefix="tiercel-benchmark") as folder:
        lab("stacks", "up")
        template = Path(folder, "heat.json")
        template.write_text(json.dumps(with_wait_conditions()))
        try:
            with a_tiercel(settings, spies=False) as tiercel:
                command = [str(LAUNCHER), "stack"]
                where = ["shop", "--url", tiercel.url]
                up = [*command, "up", *where, "-t", str(SHOP), "--parameter", f"image={IMAGE}", "--no-wait"]
                heat = [str(SOURCE / "lab"), "openstack", "stack"]
                for _ in range(1 if short else 3):
                    ours.append(timed(up, [*command, "down", *where, "--yes"]))
                    down = [*heat, "delete", "--yes", "--wait", "shop"]
                    theirs.append(timed([*heat, "create", "-t", str(template), "shop"], down))
                    say(f"Tiercel: {ours[-1]:.1f} s; Heat: {theirs[-1]:.1f} s")
        finally:
            lab("stacks", "down")
    return Result(statistics.median(ours), statistics.median(theirs), "s", {"slowest": max(ours)})


def timed(up: list[str], down: list[str]) -> float:
    """Until a guest has written that it balances over three others, by that file's own time."""
    began = time.time()

    def balancers() -> list[float]:
        files = [file for file in STATE.glob("disks/*/shop.conf") if file.stat().st_mtime > began]
        return [file.stat().st_mtime for file in files if file.read_text().count("backend 1") == len(APPS)]

    try:
        execute(up)
        processes.wait_for("the balancer", balancers, seconds=400)
        return balancers()[0] - began
    finally:
        execute(down)


def execute(command: list[str]) -> None:
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if result.returncode != 0:
        raise LabError(f"{' '.join(command[1:4])} failed:\n{result.stdout}{result.stderr}")


def with_wait_conditions() -> dict[str, Any]:
    """The same resources. Each tier's servers are made once the tier before has signalled."""
    resources: dict[str, Any] = {}

    def add(name: str, kind: str, after: list[str] | None = None, **properties: Any) -> None:
        resources[name] = {"type": f"OS::{kind}", "properties": properties, "depends_on": after or []}

    def server(name: str, after: list[str], script: str, **values: Any) -> None:
        add(f"{name}_port", "Neutron::Port", network="private")
        user_data = {"str_replace": {"template": f"#!/bin/sh -e\n{script}\n", "params": values}}
        networks = [{"port": {"get_resource": f"{name}_port"}}]
        properties = {"image": IMAGE, "flavor": "small", "networks": networks, "user_data_format": "RAW"}
        add(name, "Nova::Server", after, user_data=user_data, **properties)

    def address(name: str) -> Any:
        return {"get_attr": [f"{name}_port", "fixed_ips", 0, "ip_address"]}

    for tier, count in (("db", 1), ("apps", len(APPS))):
        add(f"{tier}_handle", "Heat::WaitConditionHandle")
        add(f"{tier}_ready", "Heat::WaitCondition", handle={"get_resource": f"{tier}_handle"}, count=count, timeout=600)
    signal = "SIGNAL --noproxy '*' --data-binary '{\"status\": \"SUCCESS\"}'"
    server("db", [], f"echo listen >~/shop.conf\n{signal}", SIGNAL={"get_attr": ["db_handle", "curl_cli"]})
    for app in APPS:
        script = f"echo database DB >~/shop.conf\n{signal}"
        server(app, ["db_ready"], script, DB=address("db"), SIGNAL={"get_attr": ["apps_handle", "curl_cli"]})
    addresses = {"list_join": [" ", [address(app) for app in APPS]]}
    server("balancer", ["apps_ready"], "printf 'backend %s\\n' APPS >~/shop.conf", APPS=addresses)
    add("db_disk", "Cinder::Volume", size=1)
    add("link", "Cinder::VolumeAttachment", instance_uuid={"get_resource": "db"}, volume_id={"get_resource": "db_disk"})
    return {"heat_template_version": "2018-08-31", "resources": resources}
