"""What the benchmarks run on: the lab, a Tiercel, its spies, and a receiver for its webhooks."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from labctl import LabError, network, processes
from labctl.api import DIRECT, Cloud
from labctl.layout import BUS_URL, COMPUTES, ETC, HOSTS, LAUNCHER, LOGS, SOURCE


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def lab(*arguments: str) -> str:
    result = subprocess.run([SOURCE / "lab", *arguments], capture_output=True, text=True)
    if result.returncode != 0:
        raise LabError(f"lab {' '.join(arguments)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def pid(service: str) -> int:
    if found := processes.pid_of(service):
        return found
    raise LabError(f"{service} is not running. See {LOGS}/{service}.log.")


def compute(cloud: Cloud, host: str) -> Any:
    return cloud.get("nova", f"/os-services?binary=nova-compute&host={host}")["services"][0]


def await_nova_calling(cloud: Cloud, host: str, state: str) -> None:
    processes.wait_for(f"Nova to call {host} {state}", lambda: compute(cloud, host)["state"] == state)


@contextlib.contextmanager
def the_lab(with_network: bool = False) -> Iterator[Cloud]:
    """Leaves up a lab that was up, and stops one that was not."""
    with contextlib.ExitStack() as undo:
        if with_network and os.geteuid() != 0:
            raise LabError("this benchmark needs root, for the lab's network.")
        if processes.pid_of("nova-api"):
            undo.callback(lab, "up")
            if with_network and not network.is_up():
                undo.callback(lab, "network", "down")
        else:
            say("Starting the lab")
            undo.callback(lab, "down")
        lab("up")
        if with_network:
            lab("network", "up")
        yield Cloud()


class Hooks(ThreadingHTTPServer):
    """Notes when each webhook came, by the clock that times the fault."""

    def __init__(self) -> None:
        received: list[tuple[float, Any]] = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                received.append((time.monotonic(), json.loads(body)))
                self.send_response(204)
                self.end_headers()

            def log_message(self, format: str, *args: Any) -> None:
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.received = received
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def arrival(self, since: float, type: str, subject: str, **fields: str) -> float:
        def matches() -> list[float]:
            return [
                at
                for at, hook in self.received
                if at > since and hook["type"] == type and hook["data"]["subject"]["id"] == subject
                if all(hook["data"][name] == value for name, value in fields.items())
            ]

        processes.wait_for(f"the webhook {type} for {subject}", matches, seconds=120)
        return matches()[0]


@dataclass(frozen=True)
class Tiercel:
    url: str
    hooks: Hooks

    def is_ready(self) -> bool:
        try:
            DIRECT.open(f"{self.url}/-/ready", timeout=30).close()
        except urllib.error.HTTPError:
            return False
        return True

    def await_health(self) -> None:
        wanted = {f"spy:{host}" for host in HOSTS} | {f"nova-compute:{host}" for host in COMPUTES}
        processes.wait_for("Tiercel to see every layer up", lambda: wanted <= self.layers_up().keys())

    def await_witnesses(self, host: str) -> None:
        """Tiercel fences no host that its peers have never reached."""
        detail = re.compile(r"[2-9] peers can probe it")
        processes.wait_for(f"peers to probe {host}", lambda: detail.search(self.layers_up().get(f"host:{host}", "")))

    def layers_up(self) -> dict[str, str]:
        with DIRECT.open(f"{self.url}/api/v1/layers?state=up", timeout=30) as response:
            return {layer["id"]: layer["detail"] for layer in json.load(response)["items"]}


@contextlib.contextmanager
def a_tiercel(settings: dict[str, object], spies: bool = True) -> Iterator[Tiercel]:
    """A new Tiercel with its defaults, but for these settings. The spies reach it over TLS."""
    with contextlib.ExitStack() as undo:
        hooks = undo.enter_context(Hooks())
        undo.callback(hooks.shutdown)
        config = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="tiercel-benchmark")), "tiercel.yaml")
        webhooks = [{"url": f"http://127.0.0.1:{hooks.server_port}/"}]
        basics = {"cloud": "lab", "bus": {"urls": [BUS_URL]}, "http": {"listen": "127.0.0.1:0"}, "webhooks": webhooks}
        config.write_text(json.dumps(basics | settings, indent=2))
        say("Starting Tiercel")
        if spies:
            lab("spies", "enrol", f"--config={config}")

        variables = {name: value for name, value in os.environ.items() if not name.startswith("OS_")}
        variables["OS_CLIENT_CONFIG_FILE"] = str(ETC / "clouds.yaml")
        log = LOGS / "tiercel.log"
        with open(log, "w") as out:
            process = subprocess.Popen([LAUNCHER, "run"], cwd=config.parent, env=variables, stdout=out, stderr=out)
        undo.callback(process.wait)
        undo.callback(process.kill)

        def urls() -> list[str]:
            if process.poll() is not None:
                raise LabError(f"Tiercel exited. See {log}.")
            return re.findall(r"API (?:is )?at (http://\S+)", log.read_text())

        processes.wait_for("Tiercel to start", urls)
        tiercel = Tiercel(urls()[0], hooks)
        processes.wait_for("Tiercel to be ready", tiercel.is_ready)
        if spies:
            undo.callback(lab, "spies", "stop")
            lab("spies", "start")
            tiercel.await_health()
        yield tiercel
