"""Exports events as OpenTelemetry spans, if the user's environment names a collector."""

import os
import threading
import time
from typing import Any

import idpcs

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_FLUSH_SECONDS = 3
_SECOND_NS = 1_000_000_000


class Telemetry:
    @classmethod
    def if_asked_for(cls) -> "Telemetry | None":
        """Never a default address."""
        is_off = os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true"
        exporters = (os.environ.get("OTEL_TRACES_EXPORTER") or "otlp").replace(" ", "").split(",")
        has_address = any(os.environ.get(name, "").strip() for name in _ENDPOINTS)
        return cls() if has_address and "otlp" in exporters and not is_off else None

    def __init__(self) -> None:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        name = os.environ.get("OTEL_SERVICE_NAME") or "idpcs"
        resource = Resource.create({"service.name": name, "service.version": idpcs.__version__})
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer("idpcs")

    def export(self, event: dict[str, Any]) -> None:
        """Ids, states and figures only: no statement, and no file's name."""
        attributes = {
            f"idpcs.{name}": value
            for name, value in event.items()
            if isinstance(value, str | int | float) and name not in ("event", "at")
        }
        end = time.time_ns()
        start = end - int(event.get("seconds", 0) * _SECOND_NS)
        self._tracer.start_span(event["event"], attributes=attributes, start_time=start).end(end)

    def close(self) -> None:
        """A collector that does not answer holds nothing up for long."""
        flushing = threading.Thread(target=self._provider.shutdown, daemon=True)
        flushing.start()
        flushing.join(_FLUSH_SECONDS)
