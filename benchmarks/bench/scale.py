"""The whole service on a simulated cloud."""

import json
import statistics
from typing import Any

from labctl import LabError

from . import Result, jvm

# As docs/sizing.md gives them for a large cloud.
OPTIONS = ["-Xmx2g", "-Xms2g", "-Xmn512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=4", "-XX:+ExitOnOutOfMemoryError"]
OPTIONS += ["-XX:+AlwaysPreTouch", "-XX:+UseTransparentHugePages"]
# Or a full collection leaves dead objects in place, and they are weighed with the live ones.
OPTIONS += ["-XX:MarkSweepAlwaysCompactCount=1"]
PACKAGE = "org.tiercel.trials.scale"
FEWEST_HOSTS = 200
LARGE = 10_000
TENTH_MINUTES = 3
# None is a multiple of the time between two ticks, or two beats.
CRASH_MILLIS = 970
WEAR_CRASH_MILLIS = 194
# Two cores have little to spare in a large cloud. This still fills every store in time.
LARGE_WEAR_CRASH_MILLIS = 353
WEAR_HOSTS = 400
WEAR_MINUTES = 100
# By then, of a run of `wear`, every store is full.
FULL_MINUTES = 65
WRONGS = ("unreported", "unresolved", "false_downs", "false_findings")


def judged(main: str, hosts: int, minutes: int, *more: int) -> Any:
    line = jvm.run("trials", f"{PACKAGE}.{main}", hosts, minutes, *more, options=OPTIONS)
    if any(line[wrong] for wrong in WRONGS):
        raise LabError(f"Tiercel was wrong about {hosts} hosts: {json.dumps(line)}")
    return line


def run(short: bool, hosts: int | None = None, minutes: int | None = None) -> Result:
    """a crash to its finding among 10,000 hosts and 500,000 servers, for 30 minutes, beside a tenth of that"""
    hosts = hosts or (1000 if short else LARGE)
    minutes = minutes or (1 if short else 30)
    tenth = judged("ScaleBenchmark", hosts // 10, min(minutes, TENTH_MINUTES), CRASH_MILLIS, hosts // 10)
    whole = judged("ScaleBenchmark", hosts, minutes, CRASH_MILLIS, hosts)
    figure, baseline = whole.pop("p99"), tenth.pop("p99")
    return Result(figure, baseline, "ms", whole | {f"tenth_{name}": value for name, value in tenth.items()})


def wear(short: bool, hosts: int = WEAR_HOSTS) -> Result:
    """what the heap gains in an hour of many crashes once its stores are full, beside while they fill"""
    pace = WEAR_CRASH_MILLIS if hosts <= LARGE // 10 else LARGE_WEAR_CRASH_MILLIS
    minutes = 1 if short else WEAR_MINUTES
    line = judged("ScaleBenchmark", hosts, minutes, pace, LARGE)
    heap = [line[f"heap_mb_{lap}"] for lap in range(line["laps"] + 1)]
    hours = [minutes / 60 * lap / line["laps"] for lap in range(len(heap))]
    full = line["laps"] * FULL_MINUTES // WEAR_MINUTES
    figure = statistics.linear_regression(hours[full:], heap[full:]).slope
    return Result(figure, (heap[full] - heap[0]) / hours[full], "MB/h", line)


def outage(short: bool, hosts: int | None = None, minutes: int | None = None) -> Result:
    """from a start after an hour's outage to the finding of a crash in it, beside a first start"""
    line = judged("OutageBenchmark", hosts or 1000, minutes or (1 if short else 60))
    return Result(line.pop("figure"), line.pop("baseline"), "s", line)
