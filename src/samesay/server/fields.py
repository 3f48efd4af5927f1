"""The parts that requests share, with their limits."""

from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import AfterValidator, BaseModel, Discriminator, Field, Tag, model_validator

from samesay.server import limits
from samesay.server.refusals import SHAPE
from samesay.server.service import Service
from samesay.text import MAX_CHARACTERS

_MOST_FIELDS = 100

PLAIN, SHAPED = Tag(f"{SHAPE}plain"), Tag(f"{SHAPE}shaped")


def shaped_if(kind: type) -> Discriminator:
    """Picks a union's branch by the input's type, so that an error speaks of the branch that was meant."""
    return Discriminator(lambda value: (SHAPED if isinstance(value, kind) else PLAIN).tag)


def counted(least: int = 0, most: int = limits.MAX_TEXTS) -> Any:
    return Field(min_length=least, max_length=most, fail_fast=True)


def as_list(texts: str | list[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else texts


Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Texts = Annotated[list[Text], counted()]
TextOrTexts = Annotated[Annotated[Text, PLAIN] | Annotated[Texts, SHAPED], shaped_if(list)]

FilledText = Annotated[str, Field(min_length=1, max_length=MAX_CHARACTERS)]
TextsToEmbed = Annotated[
    Annotated[FilledText, PLAIN] | Annotated[list[FilledText], counted(1, limits.MAX_VECTORS), SHAPED],
    shaped_if(list),
]

Name = Annotated[str, Field(max_length=1_000)]
Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=1, le=2**31)]


def _check_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        raise ValueError("it must be a string, a number, true, false or null")
    return value


Cell = Annotated[Any, AfterValidator(_check_cell)]
Cells = Annotated[Annotated[Cell, PLAIN] | Annotated[list[Cell], counted(), SHAPED], shaped_if(list)]


class Exact(BaseModel, extra="forbid"):
    """Our own routes refuse a mistyped field. Other services' formats ignore the fields that we lack."""

    @model_validator(mode="before")
    @classmethod
    def _count_fields(cls, body: Any) -> Any:
        """Each unknown field would get an error of its own, and a million of those take seconds."""
        if isinstance(body, dict) and len(body) > _MOST_FIELDS:
            raise ValueError(f"it has {len(body):,} fields; /docs lists the few that this route takes")
        return body


class OwnRequest(Exact):
    model: Annotated[Name | None, Field(description="A served model; by default the first.")] = None


async def _service(request: Request) -> Service:
    return request.app.state.service


Serving = Annotated[Service, Depends(_service)]
