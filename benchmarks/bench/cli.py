"""Runs one benchmark, or all."""

import argparse
import json
import signal
import sys
from collections.abc import Callable

from labctl import LabError

from . import (
    Result,
    check,
    crash,
    evacuation,
    placement,
    rates,
    scale,
    spot,
    spy,
    spy_log,
    stack,
    stuck,
    takeover,
)

BENCHMARKS: dict[str, Callable[..., Result]] = {
    "crash": crash.run,
    "stuck": stuck.run,
    "evacuation": evacuation.run,
    "check": check.run,
    "takeover": takeover.run,
    "stack": stack.run,
    "spot": spot.run,
    "placement": placement.run,
    "ingest": rates.ingest,
    "topology": rates.topology,
    "scale": scale.run,
    "wear": scale.wear,
    "outage": scale.outage,
    "spy": spy.run,
    "spy-log": spy_log.run,
}
SIZED_BY = {"scale": {"hosts", "minutes"}, "outage": {"hosts", "minutes"}, "wear": {"hosts"}}


def main() -> None:
    listing = "".join(f"\n  {name:12}{run.__doc__}" for name, run in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="benchmarks/run",
        description="Runs a benchmark, or all of them. Each ends with one line of JSON.",
        epilog=f"benchmarks:{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", nargs="?", choices=BENCHMARKS, metavar="NAME")
    parser.add_argument("--short", action="store_true", help="take few samples, to see that it runs")
    parser.add_argument("--hosts", type=int, metavar="N", help="the size of the cloud, for scale, wear and outage")
    parser.add_argument("--minutes", type=int, metavar="N", help="how long scale runs, or the outage lasts")
    arguments = parser.parse_args()
    size = {key: value for key in ("hosts", "minutes") if (value := getattr(arguments, key)) is not None}
    if not size.keys() <= SIZED_BY.get(arguments.name, set()):
        parser.error("--hosts and --minutes are for scale and outage, and --hosts also for wear")
    if size.get("hosts", scale.FEWEST_HOSTS) < scale.FEWEST_HOSTS or size.get("minutes", 1) < 1:
        parser.error(f"--hosts must be at least {scale.FEWEST_HOSTS}, and --minutes at least 1")
    # So that what a benchmark has started is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for name in [arguments.name] if arguments.name else BENCHMARKS:
            result = BENCHMARKS[name](arguments.short, **size)
            figures = {"figure": result.figure, "baseline": result.baseline, **result.more}
            line = {"name": name, "unit": result.unit, **{key: round(value, 3) for key, value in figures.items()}}
            print(json.dumps(line), flush=True)
    except LabError as error:
        sys.exit(f"benchmarks/run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
