from labctl.layout import BUS_URL, PYTHON, environment

from . import Result, jvm
from .stage import lab, the_lab

# Those of `tiercel run` on more than two cores.
OPTIONS = ["-Xmn128m", "-Xmx1g", "-XX:+UseSerialGC"]
VHOST = "benchmark"


def ingest(short: bool) -> Result:
    """real notifications from RabbitMQ to Kafka, beside oslo.messaging's listener and a consumer that discards them"""
    variables = [f"{name}={value}" for name, value in environment().items()]
    listener = ["env", "-i", *variables, PYTHON, "-m", "lab_listener", BUS_URL + VHOST]
    size = (5_000, 1) if short else (50_000, 9)
    with the_lab():
        lab("rabbitmqctl", "add_vhost", VHOST)
        try:
            lab("rabbitmqctl", "set_permissions", "-p", VHOST, "lab", ".*", ".*", ".*")
            main = "org.tiercel.ingest.IngestBenchmark"
            line = jvm.run("trials", main, BUS_URL + VHOST, *size, *listener, options=OPTIONS)
        finally:
            lab("rabbitmqctl", "delete_vhost", VHOST)
    return Result(line.pop("figure"), line.pop("baseline"), "1/s", line)


def topology(short: bool) -> Result:
    """the whole topology on the events of 1,000 hosts, beside Kafka Streams copying them"""
    size = (1000, 60, 1) if short else (1000, 300, 3)
    line = jvm.run("trials", "org.tiercel.streams.TopologyBenchmark", *size, options=OPTIONS)
    return Result(line.pop("figure"), line.pop("baseline"), "1/s", line)
