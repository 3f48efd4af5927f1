"""The page's own files. They are read once, at start-up, so no request names a path on disk."""

from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, Response

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGES = {"index.html": "/", "docs.html": "/docs"}

router = APIRouter(include_in_schema=False)


def _sender(content: bytes, media_type: str) -> Callable[[], Awaitable[Response]]:
    async def send() -> Response:
        return Response(content, media_type=media_type)

    return send


for _file in files("samesay.server").joinpath("static").iterdir():
    if _type := _TYPES.get(PurePath(_file.name).suffix):
        _path = _PAGES.get(_file.name, f"/static/{_file.name}")
        router.add_api_route(_path, _sender(_file.read_bytes(), _type), methods=["GET", "HEAD"])
