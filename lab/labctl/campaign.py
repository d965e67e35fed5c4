"""A drill on the lab from nothing: each plan on stock OpenStack, and then with Tiercel on auto and its spies."""

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from . import LabError, cloud, drill, processes, spies
from .api import DIRECT
from .layout import BUS_URL, ETC, HOME, LAUNCHER, PORTS

MARK = "lab-campaign"  # Holds what chose the folder's plans.
MADE = ("graphs", "plans", "results")
USUAL = {"sample": 150, "seed": 1}
FILTERS = ("request", "fault", "victim")
URL = f"http://127.0.0.1:{PORTS['tiercel']}"
# A campaign is one failure after another, which is what the brake and the limit on restarts are there to stop.
TIERCEL = {
    "cloud": "lab",
    "bus": {"urls": [BUS_URL]},
    "api": {"list-every": "30s"},
    "audit": {"every": "30s"},
    "data-dir": "tiercel-data",
    "http": {"listen": URL.removeprefix("http://")},
    "repairs": {
        "default": "auto",
        "redeliver": "auto",
        "brake": {"requests": 1000, "services": 1000},
        "restarts": {"limit": 1000, "window": "1m"},
    },
}


def start(folder: Path, *arguments: object, output: IO[Any] = sys.stderr) -> "subprocess.Popen[bytes]":
    variables = {name: value for name, value in os.environ.items() if not name.startswith("OS_")}
    variables["OS_CLIENT_CONFIG_FILE"] = str(ETC / "clouds.yaml")
    command = [str(word) for word in (LAUNCHER, *arguments)]
    errors = sys.stderr if output is sys.stdout else output
    return subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=errors, start_new_session=True)


@contextlib.contextmanager
def stopped_afterwards(process: "subprocess.Popen[bytes]") -> Iterator["subprocess.Popen[bytes]"]:
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def step(folder: Path, name: str, *arguments: object) -> None:
    with stopped_afterwards(start(folder, "drill", name, "--dir=.", *arguments)) as process:
        if process.wait() != 0:
            raise LabError(f"tiercel drill {name} failed.")


def is_ready(process: "subprocess.Popen[bytes]", log: Path) -> bool:
    if process.poll() is not None:
        raise LabError(f"Tiercel exited. See {log}.")
    try:
        with DIRECT.open(urllib.request.Request(f"{URL}/-/ready"), timeout=5):
            return True
    except OSError:
        return False


def with_tiercel(folder: Path, *arguments: str) -> None:
    config, log = folder / "tiercel.yaml", folder / "tiercel.log"
    shutil.rmtree(folder / "tiercel-data", ignore_errors=True)
    config.write_text(json.dumps(TIERCEL, indent=2))
    spies.enrol(config, door=True)
    with open(log, "ab") as output, stopped_afterwards(start(folder, "run", output=output)) as process:
        processes.wait_for("Tiercel to be ready", lambda: is_ready(process, log))
        spies.start()
        try:
            step(folder, "run", *arguments, "--with-tiercel", f"--url={URL}")
        finally:
            spies.stop()


def is_done(folder: Path, arm: str) -> bool:
    return all((folder / "results" / arm / plan.name).exists() for plan in (folder / "plans").glob("*.json"))


def attempt(folder: Path, choice: dict[str, Any]) -> None:
    (folder / "journal.json").unlink(missing_ok=True)  # The reset undoes it all.
    (folder / "drill.yaml").write_text(json.dumps(drill.settings(), indent=2))
    with contextlib.redirect_stdout(sys.stderr):
        cloud.reset()
    if not (folder / "plans").exists():
        step(folder, "record", "--consent=lab", *filter(None, choice.get("request", "").split(",")))
    step(folder, "plan", *(f"--{name}={value}" for name, value in choice.items()))
    # In the sample's own order, so that what a stopped campaign has run is a smaller sample.
    arguments = ("--consent=lab", f"--seed={choice['seed']}")
    step(folder, "run", *arguments)
    if not is_done(folder, "tiercel"):
        with_tiercel(folder, *arguments)


def campaign(folder: Path, choice: dict[str, Any]) -> None:
    """A plan may wreck the lab, so this resets it and goes on for as long as that brings new results."""
    while True:
        before = set(folder.glob("results/*/*.json"))
        try:
            return attempt(folder, choice)
        except LabError as error:
            if before == set(folder.glob("results/*/*.json")):
                raise
            print(f"campaign: {error} Resetting the lab, to go on.", file=sys.stderr)


def begun_with(folder: Path, given: dict[str, Any]) -> dict[str, Any]:
    """A campaign that is resumed keeps its plans, and may add more."""
    mark = folder / MARK
    try:
        earlier = dict(json.loads(mark.read_text()))
    except (ValueError, TypeError) as error:
        raise LabError(f"{mark} is damaged: {error}") from error
    for name, value in given.items():
        if name != "sample" and value != earlier.get(name):
            raise LabError(f"the campaign in {folder} was not begun with --{name} {value}. Give another --dir.")
    return earlier


def put_aside(folder: Path) -> None:
    """Keeps the last campaign that has any results."""
    if not (folder / "results").exists():
        for name in MADE:
            shutil.rmtree(folder / name, ignore_errors=True)
        return
    shutil.rmtree(folder / "earlier", ignore_errors=True)
    (folder / "earlier").mkdir()
    for name in (MARK, *MADE):
        with contextlib.suppress(FileNotFoundError):
            (folder / name).rename(folder / "earlier" / name)
    print(f"campaign: the last campaign is now in {folder / 'earlier'}.", file=sys.stderr)


def choose(folder: Path, given: dict[str, Any], resume: bool) -> dict[str, Any]:
    mark = folder / MARK
    if any(folder.glob("*")) and not mark.exists():
        raise LabError(f"{folder} holds files that no campaign made. Give --dir a new or an empty folder.")
    if resume and mark.exists():
        choice = begun_with(folder, given) | given
    else:
        choice = USUAL | given
        put_aside(folder)
    folder.mkdir(parents=True, exist_ok=True)
    mark.write_text(json.dumps(choice) + "\n")
    return choice


def main() -> None:
    parser = argparse.ArgumentParser(prog="campaign", description=__doc__)
    parser.add_argument("--sample", type=int, metavar="N", help=f"how many plans; default: {USUAL['sample']}")
    parser.add_argument("--seed", type=int, metavar="S", help=f"chooses them; default: {USUAL['seed']}")
    for name in FILTERS:
        parser.add_argument(f"--{name}", metavar="NAMES", help="as for `tiercel drill plan`")
    parser.add_argument("--dir", type=Path, help="for plans, results and the report; default: in $LAB_HOME")
    parser.add_argument("--resume", action="store_true", help="go on with the folder's plans and results")
    options = vars(parser.parse_args())
    given = {name: options[name] for name in (*USUAL, *FILTERS) if options[name] is not None}
    if given.get("sample", 1) < 1:
        parser.error("--sample must be 1 or more")
    folder = (options["dir"] or HOME / f"campaign-{(USUAL | given)['seed']}").resolve()
    try:
        choice = choose(folder, given, options["resume"])
    except LabError as error:
        parser.error(str(error))
    was_up = processes.pid_of("mariadb") is not None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        campaign(folder, choice)
    except LabError as error:
        sys.exit(f"campaign: {error} The same command with --resume goes on from here.")
    except KeyboardInterrupt:
        sys.exit("campaign: stopped. The same command with --resume goes on from here.")
    finally:
        # Tiercel may have been stopped between disabling a compute and enabling it.
        cloud.reset() if was_up else cloud.down()
    start(folder, "drill", "score", f"--dir={folder}").wait()
    sys.exit(start(folder, "drill", "score", "--dir=.", "--json", output=sys.stdout).wait())
