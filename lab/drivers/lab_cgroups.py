"""Gives a busy guest a control group of its own, as libvirt does for each domain. It needs root."""

import contextlib
from pathlib import Path

ROOT = Path("/sys/fs/cgroup")
UNIFIED = (ROOT / "cgroup.controllers").exists()
LAB = (ROOT if UNIFIED else ROOT / "cpu") / "tiercel-lab"


def confine(pid: int) -> None:
    """Where that is not allowed, the guest runs on in its compute's group, and no spy will cap it."""
    with contextlib.suppress(OSError):
        LAB.mkdir(exist_ok=True)
        # The greatest weight, so that its share of a core depends on its cap and not on what else the machine runs.
        if UNIFIED:
            for parent in (ROOT, LAB):
                (parent / "cgroup.subtree_control").write_text("+cpu")
            (LAB / "cpu.weight").write_text("10000")
        else:
            (LAB / "cpu.shares").write_text("262144")
        group = LAB / f"guest-{pid}"
        group.mkdir(exist_ok=True)
        (group / "cgroup.procs").write_text(str(pid))
