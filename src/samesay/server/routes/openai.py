"""OpenAI's format for embeddings."""

from base64 import b64encode
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field, field_validator

from samesay.server.fields import Count, Name, Serving, TextsToEmbed, as_list

router = APIRouter(tags=["OpenAI"])


class EmbeddingsRequest(BaseModel):
    input: Annotated[TextsToEmbed, Field(examples=[["Where is my card?"]])]
    model: Annotated[Name | None, Field(description="Another service's name means the default model.")] = None
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: Count | None = None

    @field_validator("input", mode="before")
    @classmethod
    def _refuse_tokens(cls, given: Any) -> Any:
        first = given[0] if isinstance(given, list) and given else None
        if isinstance(first[0] if isinstance(first, list) and first else first, int):
            raise ValueError(
                "send text, since token numbers belong to OpenAI's own vocabulary. "
                "In LangChain, give OpenAIEmbeddings check_embedding_ctx_length=False"
            )
        return given


class Embedding(BaseModel):
    object: Literal["embedding"] = "embedding"
    index: int
    embedding: list[float] | str


class Usage(BaseModel):
    prompt_tokens: int
    total_tokens: int


class Embeddings(BaseModel):
    object: Literal["list"] = "list"
    model: str
    data: list[Embedding]
    usage: Usage


@router.post("/v1/embeddings")
@router.post("/embeddings", include_in_schema=False)
async def embeddings(request: EmbeddingsRequest, service: Serving) -> Embeddings:
    """A unit vector for each text, as numbers or as base64 of little-endian float32."""
    model, texts = service.model_or_default(request.model), as_list(request.input)
    vectors = await model.embed(texts, request.dimensions)
    if request.encoding_format == "base64":
        encoded = [b64encode(vector.astype("<f4").tobytes()).decode() for vector in vectors]
    else:
        encoded = vectors.tolist()
    tokens = await model.count_tokens(texts)
    return Embeddings(
        model=model.name,
        data=[Embedding(index=index, embedding=vector) for index, vector in enumerate(encoded)],
        usage=Usage(prompt_tokens=tokens, total_tokens=tokens),
    )


@router.get("/v1/models")
async def models(service: Serving) -> dict[str, Any]:
    """The served models, the default first. A model's `identity` changes whenever its scores do."""
    entries = [
        {
            "id": name,
            "object": "model",
            "created": 0,
            "owned_by": "samesay",
            "identity": model.measure.identity,
        }
        for name, model in service.models.items()
    ]
    return {"object": "list", "data": entries}
