import contextlib
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labctl import LabError, install, processes
from labctl.api import Cloud
from labctl.layout import ETC, LAUNCHER, PASSWORD, PYTHON, environment, url

from . import Result
from .stage import say, the_lab

EXPORTER = "prometheus-openstack-exporter"
BATCH = 50
LOGGING = """
appender.stderr.type = Console
appender.stderr.name = stderr
appender.stderr.target = SYSTEM_ERR
rootLogger = info, stderr
"""


@dataclass(frozen=True)
class Sample:
    seconds: float
    calls: int
    servers: int


def run(short: bool) -> Result:
    """`tiercel check` on 1,000 servers, beside one fresh scrape of prometheus-openstack-exporter"""
    count, rounds = (10, 1) if short else (1000, 5)
    with tempfile.TemporaryDirectory(prefix="tiercel-benchmark") as folder, the_lab() as cloud:
        script = unpack_exporter(Path(folder))
        with servers(cloud, count):
            # The first round builds Tiercel if need be, and warms the cloud for both.
            pairs = [(check(), scrape(script)) for _ in range(1 + rounds)][1:]
    for ours, theirs in pairs:
        say(f"check: {ours}; the exporter: {theirs}")
        if min(ours.servers, theirs.servers) < count:
            raise LabError(f"one of them saw fewer than the {count} servers.")
    return Result(
        statistics.median(ours.seconds for ours, _ in pairs),
        statistics.median(theirs.seconds for _, theirs in pairs),
        "s",
        {"calls": pairs[-1][0].calls, "baseline_calls": pairs[-1][1].calls, "servers": pairs[-1][0].servers},
    )


def unpack_exporter(folder: Path) -> Path:
    for part in ("lists/partial", "archives/partial"):
        (folder / part).mkdir(parents=True)
    install.apt(folder, "update")
    install.apt(folder, "download", EXPORTER)
    subprocess.run(["dpkg-deb", "--extract", next(folder.glob("*.deb")), folder / "root"], check=True)
    return folder / "root/usr/bin" / EXPORTER


@contextlib.contextmanager
def servers(cloud: Cloud, count: int) -> Iterator[None]:
    """Servers too large for any host, which cost no guest. In ERROR each would be a suspect, so they are reset."""
    name = f"check-{uuid.uuid4().hex[:8]}"

    def listed(query: str = "") -> list[Any]:
        return list(cloud.get("nova", f"/servers?name={name}{query}")["servers"])

    def delete(server: Any) -> None:
        cloud.call("DELETE", "nova", f"/servers/{server['id']}")

    cloud.post("nova", "/flavors", {"flavor": {"id": name, "name": name, "vcpus": 1, "ram": 2**30, "disk": 1}})
    try:
        for made in range(0, count, BATCH):
            size = min(BATCH, count - made)
            cloud.boot(f"{name}-{made}", flavorRef=name, networks="none", min_count=size, max_count=size)
            processes.wait_for("Nova to find no host", lambda: len(listed(f"-{made}-&status=ERROR")) == size)
            for server in listed(f"-{made}-"):
                cloud.post("nova", f"/servers/{server['id']}/action", {"os-resetState": {"state": "active"}})
            say(f"{made + size} of {count} servers")
        yield
    finally:
        say("Deleting the servers")
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(delete, listed()))
        cloud.call("DELETE", "nova", f"/flavors/{name}")


def timed(command: list[Any], variables: dict[str, str]) -> tuple[float, subprocess.CompletedProcess[str]]:
    began = time.monotonic()
    result = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=900)
    seconds = time.monotonic() - began
    if result.returncode != 0:
        raise LabError(f"{command[1]} exited with {result.returncode}:\n{result.stdout}{result.stderr[-3000:]}")
    return seconds, result


def check() -> Sample:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("OS_")}
    variables["OS_CLIENT_CONFIG_FILE"] = str(ETC / "clouds.yaml")
    with tempfile.TemporaryDirectory(prefix="tiercel-benchmark") as folder:
        # The JDK's own log of requests, so that the count does not rest on Tiercel's word.
        settings = Path(folder, "log4j2.properties")
        settings.write_text(LOGGING)
        options = ["-Djdk.httpclient.HttpClient.log=requests", f"-Dlog4j2.configurationFile={settings}"]
        variables["TIERCEL_JAVA_OPTS"] = " ".join(options)
        seconds, result = timed([LAUNCHER, "check", "--os-cloud", "lab"], variables)
    calls = len(re.findall(r"REQUEST: ", result.stderr))
    seen = re.search(r"among (\d+) server", result.stdout)
    if not calls or not seen:
        raise LabError(f"cannot count the calls and servers of tiercel check:\n{result.stdout}{result.stderr}")
    return Sample(seconds, calls, int(seen[1]))


def scrape(script: Path) -> Sample:
    login = {
        "OS_IDENTITY_API_VERSION": "3",
        "OS_AUTH_URL": f"{url('keystone')}/v3",
        "OS_USERNAME": "admin",
        "OS_PASSWORD": PASSWORD,
        "OS_PROJECT_NAME": "admin",
        "OS_USER_DOMAIN_NAME": "Default",
        "OS_PROJECT_DOMAIN_NAME": "Default",
    }
    cache = script.with_name("cache")
    # A refresh that fails must not be rendered from the last one's cache.
    cache.unlink(missing_ok=True)
    seconds, result = timed([PYTHON, Path(__file__).with_name("exporter.py"), script, cache], environment() | login)
    counts = json.loads(result.stdout)
    return Sample(seconds, counts["calls"], int(counts["servers"]))
