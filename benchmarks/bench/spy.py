import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from labctl import LabError

from . import Result
from .stage import a_tiercel, pid, say, the_lab

HOST = "compute-1"
GUESTS = 200
IDLE = "class Idle { public static void main(String[] a) throws Exception { Thread.sleep(Long.MAX_VALUE); } }"


def run(short: bool) -> Result:
    """resident memory and CPU of a spy that watches 200 guests, beside a JVM that only sleeps"""
    to_settle, to_measure = (10, 20) if short else (120, 180)
    with the_lab(), contextlib.ExitStack() as undo:

        def start(command: list[str], program: str | None = None) -> int:
            process = subprocess.Popen(command, executable=program)
            undo.callback(process.wait)
            undo.callback(process.kill)
            return process.pid

        for _ in range(GUESTS):
            start([f"lab-guest {HOST} {uuid.uuid4()}", "infinity"], shutil.which("sleep"))
        tiercel = undo.enter_context(a_tiercel({"repairs": {"default": "off"}}))
        spy = pid(f"spy-{HOST}")

        java = Path(f"/proc/{spy}/exe").resolve()
        folder = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="tiercel-benchmark")))
        (folder / "Idle.java").write_text(IDLE)
        subprocess.run([java.with_name("javac"), folder / "Idle.java"], check=True)
        idle = start([str(java), "-cp", str(folder), "Idle"])

        say(f"Settling for {to_settle} s, then measuring for {to_measure} s")
        time.sleep(to_settle)
        began, spy_before, idle_before = time.monotonic(), cpu_seconds(spy), cpu_seconds(idle)
        time.sleep(to_measure)
        percent = 100 / (time.monotonic() - began)
        more = {
            "cpu_percent": (cpu_seconds(spy) - spy_before) * percent,
            "baseline_cpu_percent": (cpu_seconds(idle) - idle_before) * percent,
            "peak": megabytes(spy, "VmHWM"),
            "guests": GUESTS,
        }
        seen = tiercel.layers_up().get(f"host:{HOST}", "that it is not up")
        if not (count := re.match(r"\d+", seen)) or int(count[0]) < GUESTS:
            raise LabError(f"the spy should have reported {GUESTS} guests, and Tiercel says of {HOST}: {seen}")
        result = Result(megabytes(spy, "VmRSS"), megabytes(idle, "VmRSS"), "MB", more)
    return result


def cpu_seconds(process: int) -> float:
    """User and system time, its children's included."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def megabytes(process: int, field: str) -> float:
    kibibytes = Path(f"/proc/{process}/status").read_text().partition(f"{field}:")[2].split()[0]
    return int(kibibytes) * 1024 / 1e6
