import os
import statistics
import subprocess

from labctl import LabError
from labctl.layout import LAUNCHER

from . import Result

ROOT = LAUNCHER.parent
SOURCE = ROOT / "stacks/src/test/java/org/tiercel/stacks/placement/PlacementBenchmark.java"


def run(short: bool) -> Result:
    """placing 200 servers with 32 constraints on 1,000 hosts, beside the same with none"""
    subprocess.run([LAUNCHER, "--version"], check=True, stdout=subprocess.DEVNULL)
    java = os.path.join(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
    samples = []
    for seed in range(2 if short else 10):
        command = [java, "-cp", f"{ROOT}/app/target/lib/*", str(SOURCE), str(seed)]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            raise LabError(f"the seed {seed} was not placed:\n{result.stderr}")
        samples.append([float(word) for word in result.stdout.split()])
    ours, bare = zip(*samples)
    return Result(statistics.median(ours), statistics.median(bare), "s", {"slowest": max(ours)})
