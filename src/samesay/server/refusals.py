"""Saying no in the form that each kind of client reads."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from samesay.errors import SamesayError

_TEI_PATHS = ("/", "/embed", "/similarity", "/rerank", "/tokenize", "/info", "/health")
RERANKER = "/reranker"
"""Under this path, the routes of text-embeddings-inference say that they serve a reranker."""

_OPENAI_PATHS = ("/v1/embeddings", "/embeddings", "/v1/models")
_COHERE_PATHS = ("/v2/rerank",)

_TEI_TYPES = {429: "Overloaded", 500: "Backend", 503: "Unhealthy"}
_OPENAI_TYPES = {429: "rate_limit_error", 500: "server_error", 503: "server_error"}
_OPENAI_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}

_UNREADABLE: dict[type, str] = {
    UnicodeDecodeError: "The body is not UTF-8, as JSON must be.",
    RecursionError: "The body is nested too deeply.",
    ValueError: "The body has a number with too many digits.",
}

SHAPE = "#"
"""Starts the name of a union's branch, which means nothing to the sender."""


class Refusal(Exception):
    """A request that will not be answered. The message is for its sender, and never for the log."""

    def __init__(self, status: int, message: str, field: str | None = None, *, empty: bool = False) -> None:
        self.status, self.message, self.field, self.empty = status, message, field, empty

    def response(self, path: str, headers: Mapping[str, str] | None = None) -> Response:
        status, body = self._in_format_of(path)
        # With ASCII escapes, since the message may quote half of a character.
        return Response(json.dumps(body), status, headers or _HEADERS.get(status), "application/json")

    def _in_format_of(self, path: str) -> tuple[int, dict[str, Any]]:
        if path.removeprefix(RERANKER) in _TEI_PATHS:
            kind = "Empty" if self.empty else _TEI_TYPES.get(self.status, "Validation")
            return 400 if self.empty else self.status, {"error": self.message, "error_type": kind}
        invalid_as_400 = 400 if self.status == 422 else self.status
        if path in _OPENAI_PATHS:
            kind, code = (
                _OPENAI_TYPES.get(self.status, "invalid_request_error"),
                _OPENAI_CODES.get(self.status),
            )
            error = {"message": self.message, "type": kind, "param": self.field, "code": code}
            return invalid_as_400, {"error": error}
        if path in _COHERE_PATHS:
            return invalid_as_400, {"message": self.message}
        return self.status, {"detail": self.message}


async def refuse(request: Request, error: Exception) -> Response:
    """The handler for each of `EXPECTED`."""
    path = request.scope["path"]
    if isinstance(error, HTTPException):
        message = _UNREADABLE.get(type(error.__cause__), f"{error.detail}.")
        return Refusal(error.status_code, message).response(path, error.headers)
    if isinstance(error, RequestValidationError):
        error = _invalid(error)
    return (error if isinstance(error, Refusal) else Refusal(422, str(error))).response(path)


EXPECTED = (Refusal, SamesayError, RequestValidationError, HTTPException)


def _invalid(error: RequestValidationError) -> Refusal:
    """The first fault alone, without the input that FastAPI would echo."""
    if isinstance(error.body, bytes):
        return Refusal(415, "Send the body as JSON, with the header Content-Type: application/json.")
    fault = error.errors()[0]
    kind, bounds = fault["type"], fault.get("ctx", {})
    if kind == "json_invalid":
        return Refusal(400, f"The body is not JSON: {bounds['error']}, at character {fault['loc'][1]:,}.")
    steps = [step for step in fault["loc"][1:] if not str(step).startswith(SHAPE)]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step:.40}" for step in steps).lstrip(".")
    subject, field = (f"`{place}`", str(steps[0])[:40]) if steps else ("The body", None)
    if kind in ("too_short", "string_too_short"):
        return Refusal(422, f"{subject} is empty.", field, empty=True)
    if kind in ("too_long", "string_too_long"):
        unit = "items" if kind == "too_long" else "characters"
        problem = f" has {len(fault['input']):,} {unit}; the limit is {bounds['max_length']:,}"
    else:
        problem = _PROBLEMS.get(kind, f": {fault['msg'].removeprefix('Value error, ')}")
    return Refusal(422, f"{subject}{problem.rstrip('.')}.", field)


_PROBLEMS = {
    "missing": " is missing",
    "extra_forbidden": " is not a field of this request",
    "string_type": " is not a string",
    "string_unicode": " is not valid Unicode",
    "list_type": " is not a list",
    "model_attributes_type": " is not a JSON object",
}
