"""One fresh scrape of Debian's prometheus-openstack-exporter, as a program: exporter.py SCRIPT CACHE.

Debian ships it as Python 2 source for Python 3, where it cannot start. So this gives it the modules
that it imports under their old names, and runs its own code for one refresh and one rendering.
"""

import http.client
import importlib
import importlib.machinery
import json
import sys
import types
from typing import Any

RENAMED = {
    "urlparse": "urllib.parse",
    "BaseHTTPServer": "http.server",
    "SocketServer": "socketserver",
    "cinderclient.v2": "cinderclient.v3",
}
# Only its Swift collectors use these, and they are left off.
UNUSED = ["swift", "swift.common", "swift.common.utils", "swift.common.ring", "swift.common.ring.ring"]


class Refreshed(Exception):
    """Ends the exporter's loop where it would sleep until its next refresh."""


def stop(seconds: float) -> None:
    raise Refreshed


def load(script: str) -> Any:
    for old, new in RENAMED.items():
        sys.modules[old] = importlib.import_module(new)
    for name in UNUSED:
        sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[UNUSED[-1]])["Ring"] = None
    module = types.ModuleType("exporter")
    importlib.machinery.SourceFileLoader("exporter", script).exec_module(module)
    return module


def main(script: str, cache: str) -> None:
    calls = []

    def count(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "http.client.send" and isinstance(arguments[0], http.client.HTTPConnection):
            if bytes(arguments[1]).startswith((b"GET /", b"POST /")):
                calls.append(event)

    sys.addaudithook(count)
    exporter = load(script)
    ratios = {f"openstack_allocation_ratio_{resource}": 1 for resource in ("vcpu", "ram", "disk")}
    exporter.config = {"cloud": "lab", "cache_file": cache, **ratios}
    exporter.sleep = stop
    try:
        exporter.DataGatherer().run()
    except Refreshed:
        pass
    metrics = b"".join(exporter.COLLECTORS[name]().get_stats() for name in ("cinder", "neutron", "nova")).decode()
    servers = sum(float(line.split()[-1]) for line in metrics.splitlines() if line.startswith("nova_instances{"))
    print(json.dumps({"calls": len(calls), "servers": servers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
