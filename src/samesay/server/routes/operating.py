"""Routes for those who run the server."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from samesay.server.fields import Serving

router = APIRouter(tags=["Operating"])


@router.get("/health", response_class=Response)
@router.head("/health", include_in_schema=False)
async def health() -> Response:
    """200, with no body. The server listens only once its models have loaded. Needs no key."""
    return Response()


@router.get("/metrics", response_class=Response)
async def metrics(service: Serving) -> Response:
    """Requests, latency, batches, the queue and the process, for Prometheus."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
