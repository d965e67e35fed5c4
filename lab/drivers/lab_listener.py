"""lab_listener.py URL COUNT: prints how many notifications a second oslo.messaging's own listener takes."""

import os
import sys
import threading
import time

import oslo_messaging
from oslo_config import cfg

times: list[float] = []
done = threading.Event()


class Endpoint:
    def info(self, *_: object) -> None:
        times.append(time.monotonic())
        if len(times) >= int(sys.argv[2]):
            done.set()


transport = oslo_messaging.get_notification_transport(cfg.CONF, url=sys.argv[1])
targets = [oslo_messaging.Target(exchange="nova", topic="tiercel")]
oslo_messaging.get_notification_listener(transport, targets, [Endpoint()], executor="threading").start()
if not done.wait(600):
    print("lab_listener: the notifications did not all come", file=sys.stderr, flush=True)
    os._exit(1)
print(len(times) / (times[-1] - times[0]), flush=True)
os._exit(0)  # Its threads would keep the process for seconds more.
