"""The benchmarks. Standard library only; those that need a cloud use the lab's."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Result:
    figure: float
    baseline: float
    unit: str
    more: dict[str, float] = field(default_factory=dict)
