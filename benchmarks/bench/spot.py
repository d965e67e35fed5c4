import json
import os
import statistics
import time
import urllib.request
from collections.abc import Callable
from functools import partial
from pathlib import Path

from labctl import LabError, processes
from labctl.api import DIRECT
from labctl.cloud import guests

from . import Result
from .stage import Tiercel, a_tiercel, say, the_lab

HOST = "compute-1"
SETTINGS: dict[str, object] = {"spot": {"flavors": {"small": {"min-price": "0.076", "max-price": "0.084"}}}}
# Each price, with the cap of a bid of 0.077.
CAPS = [("0.081", 55.6), ("0.076", 100.0), ("0.078", 88.9), ("0.084", 22.2), ("0.077", 100.0)]
WINDOW = 0.5
SAMPLE = 0.01
WATCH = 3.0


def run(short: bool) -> Result:
    """from a new price until a busy guest's share of a core is within five points of its cap, beside the kernel's"""
    if os.geteuid() != 0:
        raise LabError("this benchmark needs root, for the guest's control group.")
    changes = CAPS * (1 if short else 6)
    with the_lab() as cloud, a_tiercel(SETTINGS) as tiercel:
        server = cloud.boot("busy-1", HOST, metadata={"tiercel:bid": "0.077"})
        try:
            processes.wait_for("its bid to be seen", lambda: "tiercel:cap" in cloud.server(server)["metadata"])
            pid = guests(HOST)[server]
            ours = [settle(pid, cap, partial(set_price, tiercel, price)) for price, cap in changes]
            bare = [settle(pid, cap, partial(set_quota, pid, cap)) for _, cap in changes]
        finally:
            cloud.call("DELETE", "nova", f"/servers/{server}")
    times = [seconds for seconds, _ in ours]
    more = {"slowest": max(times), "worst_error": max(error for _, error in ours), "changes": len(ours)}
    return Result(statistics.median(times), statistics.median(seconds for seconds, _ in bare), "s", more)


def settle(pid: int, cap: float, change: Callable[[], None]) -> tuple[float, float]:
    """When the first window ends after which all are within five points, and by how much the last second is off."""
    samples = []
    began = time.monotonic()
    change()
    while (now := time.monotonic() - began) < WATCH:
        samples.append((now, int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9))
        time.sleep(SAMPLE)

    def error(end: int, length: float) -> float:
        earlier = [sample for sample in samples if sample[0] <= samples[end][0] - length]
        if not earlier:
            return 100.0
        return abs(100 * (samples[end][1] - earlier[-1][1]) / (samples[end][0] - earlier[-1][0]) - cap)

    last_off = max(end for end in range(len(samples)) if error(end, WINDOW) > 5)
    if last_off == len(samples) - 1:
        raise LabError(f"the guest's share was not within five points of {cap}% after {WATCH} s.")
    seconds, off = samples[last_off + 1][0], error(len(samples) - 1, 1.0)
    say(f"{cap}%: after {seconds:.2f} s, and then {off:.1f} points off")
    return seconds, off


def set_price(tiercel: Tiercel, price: str) -> None:
    body = json.dumps({"flavor": "small", "price": price}).encode()
    request = urllib.request.Request(f"{tiercel.url}/api/v1/spot/prices", body, {"Content-Type": "application/json"})
    DIRECT.open(request, timeout=30).close()


def set_quota(pid: int, cap: float) -> None:
    unified = Path(f"/sys/fs/cgroup/tiercel-lab/guest-{pid}")
    if unified.exists():
        (unified / "cpu.max").write_text(f"{round(cap * 500)} 50000")
    else:
        group = Path(f"/sys/fs/cgroup/cpu/tiercel-lab/guest-{pid}")
        (group / "cpu.cfs_period_us").write_text("50000")
        (group / "cpu.cfs_quota_us").write_text(str(round(cap * 500)))
