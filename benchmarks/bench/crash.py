import math
import os
import signal
import statistics
import time

from labctl.layout import COMPUTES

from . import Result
from .stage import a_tiercel, await_nova_calling, lab, pid, say, the_lab


def run(short: bool) -> Result:
    """from kill -9 of a nova-compute to the webhook, beside Nova's own time to `down`"""
    crashes, left_to_nova = (5, 1) if short else (50, 3)
    ours: list[float] = []
    novas: list[float] = []
    with the_lab() as cloud, a_tiercel({"repairs": {"default": "off"}}) as tiercel:
        for number in range(crashes):
            host = COMPUTES[number % len(COMPUTES)]
            layer, victim = f"nova-compute:{host}", pid(host)
            killed = time.monotonic()
            os.kill(victim, signal.SIGKILL)
            reported = tiercel.hooks.arrival(killed, "finding.opened", layer, reason="process-exited")
            ours.append(1000 * (reported - killed))
            say(f"Crash {number + 1} of {crashes}, on {host}: the webhook came after {ours[-1]:.1f} ms")
            # The first few, whose computes have been reporting steadily. Nova counts from the last report.
            if number < left_to_nova:
                await_nova_calling(cloud, host, "down")
                novas.append(1000 * (time.monotonic() - killed))
                say(f"Nova called it down after {novas[-1] / 1000:.1f} s")
            lab("start", host)
            tiercel.hooks.arrival(killed, "finding.resolved", layer, reason="process-exited")
            tiercel.await_health()
    p99 = sorted(ours)[math.ceil(0.99 * crashes) - 1]
    return Result(statistics.median(ours), statistics.median(novas), "ms", {"p99": p99, "crashes": crashes})
