import statistics

from labctl.layout import BUS_URL, ETC

from . import Result, jvm
from .stage import the_lab


def run(short: bool) -> Result:
    """from killing the leader until a standby holds the lease, with a spy, beside the same with none"""
    kills = (1, 2) if short else (5, 9)
    with the_lab():
        samples = jvm.run("lab", "org.tiercel.lab.cluster.TakeoverBenchmark", BUS_URL, ETC / "clouds.yaml", *kills)
    medians = {name: statistics.median(times) for name, times in samples.items()}
    slowest = {"slowest": max(samples["figure"]), "baseline_slowest": max(samples["baseline"])}
    return Result(medians.pop("figure"), medians.pop("baseline"), "s", slowest | medians)
