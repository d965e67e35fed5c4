"""A namespace for each host, around a router that can drop what passes between them. Needs root.

The machine's own namespace gets one link, to the router. Its forwarding and its firewall stay as they are.
"""

import os
import shutil
import subprocess
from pathlib import Path

from . import LabError
from .layout import HOSTS

LINK = "tiercel-lab"
EVERYONE = "198.19.0.0/20"
TIERCEL = "198.19.0.1"
# The ranges that a host can be cut off from.
SIDES = {"tiercel": f"{TIERCEL}/32", "cloud": "198.19.0.128/25", "peers": "198.19.8.0/21", "all": EVERYONE}
# A rule's priority says why it is there, so that healing a partition switches no host on.
POWER, PARTITION = 100, 200


def address(host: str) -> str:
    return f"198.19.{8 + HOSTS.index(host)}.1"


def gateway(host: str) -> str:
    """Where the host reaches the cloud's services."""
    return f"198.19.0.{128 + HOSTS.index(host)}"


def namespace(name: str) -> str:
    return f"{LINK}-{name}"


def file_of(name: str) -> Path:
    return Path("/run/netns", namespace(name))


def is_up() -> bool:
    return file_of("router").exists()


def entry(name: str) -> list[str]:
    """Goes before a command that is to run in the namespace."""
    return ["nsenter", f"--net={file_of(name)}"]


def create() -> None:
    if os.geteuid() != 0:
        raise LabError("the network needs root.")
    try:
        ip(None, *(f"netns add {namespace(name)}" for name in ("router", *HOSTS)))
        subprocess.run([*entry("router"), "sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward"], check=True)
        plug(None, LINK, TIERCEL, *map(gateway, HOSTS))
        for host in HOSTS:
            ip(host, "link set lo up")
            plug(host, "eth0", address(host))
    except BaseException:
        remove()
        raise


def plug(host: str | None, link: str, *addresses: str) -> None:
    """Joins a host, or the machine itself, to the router."""
    port = host or "machine"
    router = addresses[0].rpartition(".")[0] + ".254"
    ip(
        host,
        f"link add name {link} type veth peer name {port} netns {namespace('router')}",
        *(f"address add {each}/24 dev {link}" for each in addresses),
        f"link set dev {link} up",
        f"route add {EVERYONE} via {router} src {addresses[0]}",
    )
    ip("router", f"address add {router}/24 dev {port}", f"link set dev {port} up")


def remove() -> None:
    # A guest can keep its namespace alive, and the kernel clears one away only some time later.
    if Path("/sys/class/net", LINK).exists():
        ip(None, f"link delete dev {LINK}")
    for name in (*HOSTS, "router"):
        if file_of(name).exists():
            ip(None, f"netns delete {namespace(name)}")


def cut(host: str, side: str, why: int) -> None:
    """Drops packets both ways without a word: a refusal would be a sign of life."""
    if not is_up():
        raise LabError("there is no network to cut. Try: lab network up")
    here, there = address(host), SIDES[side]
    rules = [f"from {a} to {b} priority {priority(host, why)} blackhole" for a, b in ((here, there), (there, here))]
    if f"from {here} to {there.removesuffix('/32')} " not in ip("router", f"rule list priority {priority(host, why)}"):
        ip("router", *(f"rule add {rule}" for rule in rules))


def mend(host: str, why: int) -> None:
    if is_up():
        rules = ip("router", f"rule list priority {priority(host, why)}").splitlines()
        ip("router", *(f"rule delete priority {priority(host, why)}" for _ in rules))


def priority(host: str, why: int) -> int:
    return why + HOSTS.index(host)


def ip(name: str | None, *commands: str) -> str:
    program = shutil.which("ip", path="/usr/sbin:/usr/bin:/sbin:/bin")
    if program is None:
        raise LabError("the network needs ip. Try: apt-get install iproute2")
    command = [*(entry(name) if name else []), program, "-batch", "-"]
    result = subprocess.run(command, input="".join(f"{line}\n" for line in commands), capture_output=True, text=True)
    if result.returncode != 0:
        raise LabError(f"ip failed on {'; '.join(commands)}:\n{result.stderr}")
    return result.stdout
