"""What Prometheus reads. No label ever holds anything that a caller wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("samesay_requests", "Requests ended.", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "samesay_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self.queued = Gauge("samesay_queued_requests", "Requests waiting or running.", registry=registry)
        self.batches = Histogram(
            "samesay_batch_requests",
            "Requests that shared one run of a model.",
            buckets=[2**power for power in range(10)],
            registry=registry,
        )
