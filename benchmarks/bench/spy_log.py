import json
import os
import subprocess
import tempfile
from pathlib import Path

from labctl import LabError
from labctl.layout import LAUNCHER

from . import Result

TREE = LAUNCHER.parent
MAIN = "org.tiercel.spy.log.LogBenchmark"


def run(short: bool) -> Result:
    """what it costs a spy to log one event in each mode, beside a plain write"""
    output(LAUNCHER, "--help")  # Builds, if need be.
    libraries = f"{TREE}/app/target/lib/*"
    source = TREE / "spy-network/src/test/java" / f"{MAIN.replace('.', '/')}.java"
    # Not in /tmp, which may be memory and would make a sync free.
    with tempfile.TemporaryDirectory(dir=TREE / "app/target") as folder:
        output(tool("javac"), "-proc:none", "-cp", libraries, "-d", folder, source)
        line = json.loads(output(tool("java"), "-XX:TieredStopAtLevel=1", "-cp", f"{folder}:{libraries}", MAIN, folder))
    del line["name"], line["unit"]
    return Result(line.pop("figure"), line.pop("baseline"), "us", line)


def tool(name: str) -> str:
    return str(Path(os.environ["JAVA_HOME"], "bin", name)) if os.environ.get("JAVA_HOME") else name


def output(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise LabError(f"{words[0]} failed: {error}") from error
