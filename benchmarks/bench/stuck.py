import contextlib
import os
import signal
import statistics
import time

from labctl.layout import COMPUTES

from . import Result
from .stage import a_tiercel, await_nova_calling, lab, pid, say, the_lab


def run(short: bool) -> Result:
    """from kill -9 of a nova-compute to the webhook for its build, beside Nova's own time to `down`"""
    builds = 2 if short else 9
    ours: list[float] = []
    novas = 0.0
    with the_lab() as cloud, a_tiercel({"repairs": {"default": "off"}}) as tiercel:
        for number in range(builds):
            host = COMPUTES[number % len(COMPUTES)]
            with contextlib.ExitStack() as undo:
                lab("hold", "spawn")
                undo.callback(lab, "release", "spawn")
                server = cloud.boot(f"stuck-{number}", host)
                lab("held", "spawn")
                victim = pid(host)
                killed = time.monotonic()
                os.kill(victim, signal.SIGKILL)
                reported = tiercel.hooks.arrival(killed, "finding.opened", server, reason="owner-exited")
            ours.append(1000 * (reported - killed))
            say(f"Build {number + 1} of {builds}, on {host}: the webhook came after {ours[-1]:.0f} ms")
            if number == 0:
                await_nova_calling(cloud, host, "down")
                novas = 1000 * (time.monotonic() - killed)
            lab("start", host)
            tiercel.await_health()
            cloud.call("DELETE", "nova", f"/servers/{server}")
    return Result(statistics.median(ours), novas, "ms", {"slowest": max(ours), "builds": builds})
