"""Putting the routes behind the gate."""

from fastapi import APIRouter, FastAPI
from fastapi.middleware.cors import CORSMiddleware

from samesay import __version__
from samesay.server import limits
from samesay.server.access import Access
from samesay.server.gate import Gate
from samesay.server.page import assets, documents, faq, sentences, tables
from samesay.server.refusals import EXPECTED, refuse
from samesay.server.routes import collections, matching, openai, operating, pairs, rerank, searching, tei
from samesay.server.service import Service

_API = (pairs, searching, collections, matching, tei, openai, rerank, operating)
_ROUTERS = [module.router for module in (*_API, sentences, tables, faq, documents, assets)]


def create_app(service: Service, access: Access | None = None, queue: int = limits.QUEUE_REQUESTS) -> FastAPI:
    """An ASGI app. `queue` is the most requests that may be waiting or running."""
    access = access or Access()
    app = FastAPI(
        title="samesay",
        version=__version__,
        summary="How alike two sentences are, and why.",
        # FastAPI's own viewers run scripts from another site. Ours, at /docs, works offline.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # Where the process has an OpenTelemetry exporter, FastAPI would hand it URLs and errors' messages.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        responses={
            "4XX": {"description": "Refused, with a message in the error format of the route's family."}
        },
        exception_handlers=dict.fromkeys(EXPECTED, refuse),
    )
    app.state.service, app.state.queue = service, queue
    for router in _ROUTERS:
        app.include_router(router)
    public = {"/health", "/openapi.json", *_paths(assets.router)}
    routes = public.union(*map(_paths, _ROUTERS))
    app.add_middleware(
        Gate,
        access=access,
        metrics=service.metrics,
        queue=queue,
        routes=routes,
        public=public,
        not_json={tables.UPLOAD, documents.UPLOAD},
    )
    if access.key:
        description = app.openapi()
        description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        description["security"] = [{"key": []}]
    if access.origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=access.origins, allow_methods=["GET", "POST"], allow_headers=["*"]
        )
    return app


def _paths(router: APIRouter) -> set[str]:
    return {route.path for route in router.routes}  # type: ignore[attr-defined]
