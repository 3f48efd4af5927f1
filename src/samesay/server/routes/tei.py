"""The format of text-embeddings-inference, which huggingface_hub speaks."""

from typing import Annotated, Any, NotRequired

from fastapi import APIRouter, Request
from pydantic import BaseModel, Discriminator, Field, Tag, field_validator
from typing_extensions import TypedDict

from samesay import __version__
from samesay.server import limits
from samesay.server.fields import Count, FilledText, FilledTexts, Name, Serving, TextsToEmbed, as_list
from samesay.server.refusals import SHAPE
from samesay.text import MAX_CHARACTERS

router = APIRouter(tags=["text-embeddings-inference"])


class Prompted(BaseModel):
    prompt_name: Annotated[Name | None, Field(description="Refused: samesay takes no named prompts.")] = None

    @field_validator("prompt_name")
    @classmethod
    def _refuse(cls, name: str | None) -> None:
        if name is not None:
            raise ValueError("samesay takes no named prompts")


class EmbedRequest(Prompted):
    inputs: Annotated[TextsToEmbed, Field(examples=[["Where is my card?"]])]
    dimensions: Count | None = None


@router.post("/embed")
async def embed(request: EmbedRequest, service: Serving) -> list[list[float]]:
    """A unit vector for each text."""
    return (await service.default.embed(as_list(request.inputs), request.dimensions)).tolist()


class Sentences(BaseModel):
    source_sentence: FilledText
    sentences: FilledTexts


class SimilarityRequest(BaseModel):
    inputs: Annotated[
        Sentences,
        Field(examples=[{"source_sentence": "Where is my card?", "sentences": ["No card has come"]}]),
    ]
    parameters: Prompted | None = None


@router.post("/similarity")
async def similarity(request: SimilarityRequest, service: Serving) -> list[float]:
    """The score of each sentence against the source sentence, in the order given."""
    return await service.default.score_against(request.inputs.source_sentence, request.inputs.sentences)


class RerankRequest(BaseModel):
    query: Annotated[FilledText, Field(examples=["Where is my card?"])]
    texts: Annotated[FilledTexts, Field(examples=[["Reset my PIN", "No card has come"]])]
    return_text: bool | None = False


class Rank(TypedDict):
    index: int
    score: float
    text: NotRequired[str]


@router.post("/rerank")
async def rerank(request: RerankRequest, service: Serving) -> list[Rank]:
    """The texts by their score against the query, best first."""
    ranks = await service.default.rank(request.query, request.texts)
    if request.return_text:
        return [Rank(index=index, score=score, text=request.texts[index]) for index, score in ranks]
    return [Rank(index=index, score=score) for index, score in ranks]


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
async def info(request: Request, service: Serving) -> dict[str, Any]:
    """The default model and the server's limits. Texts are never cut, so the length is in characters."""
    model = service.default
    return {
        "model_id": model.name,
        "served_model_name": model.name,
        "model_sha": model.measure.identity,
        "model_dtype": model.measure.precision,
        "model_type": (
            {"embedding": {"pooling": model.measure.pooling}}
            if model.measure.pooling
            else {"reranker": {"id2label": {"0": "similar"}, "label2id": {"similar": 0}}}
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
