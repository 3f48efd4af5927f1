"""The HTTP API and the page. Needs the `serve` extra."""

from samesay.errors import require_extra

require_extra("serve", "fastapi", "httptools", "prometheus_client", "uvicorn")

from samesay.server.access import Access  # noqa: E402
from samesay.server.app import create_app  # noqa: E402
from samesay.server.service import Service  # noqa: E402

__all__ = ["Access", "Service", "create_app"]
