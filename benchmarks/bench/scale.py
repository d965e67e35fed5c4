"""The whole service on a simulated cloud."""

import json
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
TENTH_MINUTES = 3
WRONGS = ("unreported", "unresolved", "false_downs", "false_findings")


def judged(main: str, hosts: int, minutes: int) -> Any:
    line = jvm.run("trials", f"{PACKAGE}.{main}", hosts, minutes, options=OPTIONS)
    if any(line[wrong] for wrong in WRONGS):
        raise LabError(f"Tiercel was wrong about {hosts} hosts: {json.dumps(line)}")
    return line


def run(short: bool, hosts: int | None = None, minutes: int | None = None) -> Result:
    """A crash to its finding among 10,000 hosts and 500,000 servers, for 30 minutes, beside a tenth of that"""
    hosts = hosts or (1000 if short else 10_000)
    minutes = minutes or (1 if short else 30)
    tenth = judged("ScaleBenchmark", hosts // 10, min(minutes, TENTH_MINUTES))
    whole = judged("ScaleBenchmark", hosts, minutes)
    figure, baseline = whole.pop("p99"), tenth.pop("p99")
    return Result(figure, baseline, "ms", whole | {f"tenth_{name}": value for name, value in tenth.items()})


def outage(short: bool, hosts: int | None = None, minutes: int | None = None) -> Result:
    """From a start after an hour's outage to the finding of a crash in it, beside a first start"""
    line = judged("OutageBenchmark", hosts or 1000, minutes or (1 if short else 60))
    return Result(line.pop("figure"), line.pop("baseline"), "s", line)
