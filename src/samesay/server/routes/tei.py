"""The format of text-embeddings-inference, which huggingface_hub speaks."""

from typing import Annotated, Any, Literal, NotRequired

from fastapi import APIRouter, Request
from pydantic import BaseModel, Discriminator, Field, Tag, model_validator
from typing_extensions import TypedDict

from samesay import __version__
from samesay.errors import InputError
from samesay.measure import Progress, Role
from samesay.server import limits
from samesay.server.fields import (
    Count,
    FilledText,
    Serving,
    Text,
    TextOrTexts,
    TextsToEmbed,
    as_list,
    counted,
)
from samesay.server.jobs import size_of
from samesay.server.refusals import RERANKER, SHAPE
from samesay.text import MAX_CHARACTERS

router = APIRouter(tags=["text-embeddings-inference"])

_ROLES: dict[str | None, Role] = {"query": "query", "passage": "passage", "document": "passage"}
_HOLDING_TEXTS = ("inputs", "query", "texts", "source_sentence", "sentences")

SomeTexts = Annotated[list[Text], counted(1)]


class Truncation(BaseModel):
    truncate: Annotated[bool | None, Field(description="Cut a text that is past the limit.")] = False
    truncation_direction: Literal["Right", "Left", "right", "left"] | None = "Right"

    @model_validator(mode="before")
    @classmethod
    def _cut_texts(cls, body: Any) -> Any:
        return _truncated(body, body)


def _truncated(body: Any, options: Any) -> Any:
    """The body, as yet unchecked, with its texts cut if `options` ask for that."""
    if not isinstance(body, dict) or not isinstance(options, dict) or options.get("truncate") is not True:
        return body
    from_left = options.get("truncation_direction") in ("Left", "left")
    kept = slice(-MAX_CHARACTERS, None) if from_left else slice(MAX_CHARACTERS)

    def cut(value: Any) -> Any:
        if isinstance(value, list):
            return [text[kept] if isinstance(text, str) else text for text in value]
        return value[kept] if isinstance(value, str) else value

    return body | {name: cut(body[name]) for name in _HOLDING_TEXTS if name in body}


class EmbedRequest(Truncation):
    inputs: Annotated[TextsToEmbed, Field(examples=[["Where is my card?"]])]
    dimensions: Count | None = None
    prompt_name: Annotated[
        Literal["query", "passage", "document"] | None,
        Field(description="For an encoder that has a prompt for each side of a search."),
    ] = None


@router.post("/embed")
async def embed(request: EmbedRequest, service: Serving) -> list[list[float]]:
    """A unit vector for each text."""
    texts, role = as_list(request.inputs), _ROLES.get(request.prompt_name)
    return (await service.default.embed(texts, request.dimensions, role)).tolist()


class Sentences(BaseModel):
    source_sentence: FilledText
    sentences: SomeTexts


class SimilarityParameters(Truncation):
    prompt_name: None = None


class SimilarityRequest(BaseModel):
    inputs: Annotated[
        Sentences,
        Field(examples=[{"source_sentence": "Where is my card?", "sentences": ["No card has come"]}]),
    ]
    parameters: SimilarityParameters | None = None

    @model_validator(mode="before")
    @classmethod
    def _cut_texts(cls, body: Any) -> Any:
        if not isinstance(body, dict) or "inputs" not in body:
            return body
        return body | {"inputs": _truncated(body["inputs"], body.get("parameters"))}


@router.post("/similarity")
async def similarity(request: SimilarityRequest, service: Serving) -> list[float]:
    """The score of each sentence against the source sentence, in the order given."""
    return await service.default.score_against(request.inputs.source_sentence, request.inputs.sentences)


class RerankRequest(Truncation):
    query: Annotated[FilledText, Field(examples=["Where is my card?"])]
    texts: Annotated[SomeTexts, Field(examples=[["Reset my PIN", "No card has come"]])]
    return_text: bool | None = False


class Rank(TypedDict):
    index: int
    score: float
    text: NotRequired[str]


@router.post("/rerank")
@router.post(f"{RERANKER}/rerank", include_in_schema=False)
async def rerank(request: RerankRequest, service: Serving) -> list[Rank]:
    """The texts by how well they answer the query, best first."""
    ranks = await service.default.rank(request.query, request.texts)
    if request.return_text:
        return [Rank(index=index, score=score, text=request.texts[index]) for index, score in ranks]
    return [Rank(index=index, score=score) for index, score in ranks]


class TokenizeRequest(BaseModel):
    inputs: Annotated[TextOrTexts, Field(examples=["Where is my card?"])]


class Token(TypedDict):
    id: int
    text: str
    special: bool
    start: int
    stop: int


@router.post("/tokenize")
@router.post(f"{RERANKER}/tokenize", include_in_schema=False)
async def tokenize(request: TokenizeRequest, service: Serving) -> list[list[Token]]:
    """The tokens that the model reads in each text, without special ones. Offsets count code points."""
    texts, measure = as_list(request.inputs), service.default.measure
    if (size := size_of(texts)) > limits.MAX_TOKENIZED_CHARACTERS:
        raise InputError(
            f"`inputs` has {size:,} characters; the limit is {limits.MAX_TOKENIZED_CHARACTERS:,}."
        )

    def tokens(text: str, progress: Progress) -> list[Token]:
        progress(1)
        return [
            Token(id=number, text=text[start:stop], special=False, start=start, stop=stop)
            for number, start, stop in measure.tokenize(text)
        ]

    return await service.jobs.run(lambda progress: [tokens(text, progress) for text in texts], size)


def _task_of(body: Any) -> str:
    fields = body if isinstance(body, dict) else {}
    task = (
        "similarity" if isinstance(fields.get("inputs"), dict) else "rerank" if "query" in fields else "embed"
    )
    return SHAPE + task


AnyRequest = Annotated[
    Annotated[EmbedRequest, Tag(f"{SHAPE}embed")]
    | Annotated[SimilarityRequest, Tag(f"{SHAPE}similarity")]
    | Annotated[RerankRequest, Tag(f"{SHAPE}rerank")],
    Discriminator(_task_of),
]


@router.post("/", include_in_schema=False)
async def any_task(request: AnyRequest, service: Serving) -> list[list[float]] | list[float] | list[Rank]:
    """huggingface_hub posts every task to the URL that it was given."""
    if isinstance(request, SimilarityRequest):
        return await similarity(request, service)
    return await (rerank(request, service) if isinstance(request, RerankRequest) else embed(request, service))


@router.get("/info")
@router.get(f"{RERANKER}/info", include_in_schema=False)
async def info(request: Request, service: Serving) -> dict[str, Any]:
    """The default model and the server's limits, in characters. `/reranker/info` calls it a reranker."""
    model = service.default
    embeds = model.measure.pooling and not request.scope["path"].startswith(RERANKER)
    return {
        "model_id": model.name,
        "served_model_name": model.name,
        "model_sha": model.measure.identity,
        "model_dtype": model.measure.precision,
        "model_type": (
            {"embedding": {"pooling": model.measure.pooling}}
            if embeds
            else {"reranker": {"id2label": {"0": "relevant"}, "label2id": {"relevant": 0}}}
        ),
        "max_concurrent_requests": request.app.state.queue,
        "max_input_length": MAX_CHARACTERS,
        "max_batch_tokens": limits.MAX_REQUEST_CHARACTERS,
        "max_batch_requests": None,
        "max_client_batch_size": limits.MAX_VECTORS,
        "auto_truncate": False,
        "tokenization_workers": model.measure.threads or 1,
        "version": __version__,
        "sha": None,
        "docker_label": None,
    }
