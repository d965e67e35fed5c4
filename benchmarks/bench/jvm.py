"""Runs a benchmark that is a Java program among the tests."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from labctl import LabError
from labctl.layout import LAUNCHER

TREE = LAUNCHER.parent


def run(module: str, main: str, *arguments: object, options: Sequence[str] = ()) -> Any:
    """Its first argument is a scratch folder, and its last line is JSON. BENCH_JAVA_OPTS adds Java options."""
    output(LAUNCHER, "--help")  # Builds, if need be.
    libraries = f"{TREE}/app/target/tiercel.jar:{TREE}/app/target/lib/*"
    sources = TREE / module / "src/test/java"
    # Not in /tmp, which may be memory and would make a sync free.
    with tempfile.TemporaryDirectory(dir=TREE / "app/target") as folder:
        source = sources / f"{main.replace('.', '/')}.java"
        output(tool("javac"), "-proc:none", "-nowarn", "-cp", libraries, "-sourcepath", sources, "-d", folder, source)
        java = [tool("java"), *options, *os.environ.get("BENCH_JAVA_OPTS", "").split(), f"-Dtiercel.root={TREE}"]
        return json.loads(output(*java, "-cp", f"{folder}:{libraries}", main, folder, *arguments).splitlines()[-1])


def tool(name: str) -> str:
    return str(Path(os.environ["JAVA_HOME"], "bin", name)) if os.environ.get("JAVA_HOME") else name


def output(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise LabError(f"{words[0]} failed: {error}") from error
