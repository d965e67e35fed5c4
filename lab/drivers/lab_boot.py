"""Boots a guest as cloud-init would: lab_boot.py DISK. Its scripts run on this machine, with TIERCEL_ROOT set."""

import os
import subprocess
import sys
import time
from pathlib import Path

from cloudinit import helpers, user_data, util

began = time.monotonic()
disk = Path(sys.argv[1])
scripts = disk / "var/lib/cloud/instance/scripts"
first_boot = not scripts.exists()
if first_boot:
    scripts.mkdir(parents=True)
    message = user_data.UserDataProcessor(helpers.Paths({})).process((disk / "user-data").read_bytes())
    for part in message.walk():
        print("cloud-init:", part.get_content_type(), part.get_filename(), flush=True)
        if part.get_content_type() == "text/x-shellscript":
            util.write_file(str(scripts / part.get_filename()), util.fully_decoded_payload(part), 0o700)
time.sleep(max(0, float((disk / "boot-seconds").read_text()) - (time.monotonic() - began)))
for script in sorted((scripts if first_boot else disk / "var/lib/cloud/scripts/per-boot").glob("*")):
    subprocess.run([script], cwd=disk, env={"PATH": os.defpath, "TIERCEL_ROOT": str(disk), "HOME": str(disk)})
