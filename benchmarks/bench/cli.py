"""Runs one benchmark, or all."""

import argparse
import json
import signal
import sys

from labctl import LabError

from . import check, crash, evacuation, placement, rates, spy, spy_log, stack, stuck

BENCHMARKS = {
    "crash": crash.run,
    "stuck": stuck.run,
    "evacuation": evacuation.run,
    "check": check.run,
    "stack": stack.run,
    "placement": placement.run,
    "ingest": rates.ingest,
    "topology": rates.topology,
    "spy": spy.run,
    "spy-log": spy_log.run,
}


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
    arguments = parser.parse_args()
    # So that what a benchmark has started is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for name in [arguments.name] if arguments.name else BENCHMARKS:
            result = BENCHMARKS[name](arguments.short)
            figures = {"figure": result.figure, "baseline": result.baseline, **result.more}
            line = {"name": name, "unit": result.unit, **{key: round(value, 3) for key, value in figures.items()}}
            print(json.dumps(line), flush=True)
    except LabError as error:
        sys.exit(f"benchmarks/run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
