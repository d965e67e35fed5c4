from . import Result, jvm


def run(short: bool) -> Result:
    """what it costs a spy to log one event in each mode, beside a plain write"""
    line = jvm.run("spy-network", "org.tiercel.spy.log.LogBenchmark", options=["-XX:TieredStopAtLevel=1"])
    del line["name"], line["unit"]
    return Result(line.pop("figure"), line.pop("baseline"), "us", line)
