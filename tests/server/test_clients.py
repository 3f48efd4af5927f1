"""Other services' own clients, with nothing changed but the URL."""

import re
from functools import partial
from pathlib import Path

import cohere
import numpy as np
import openai
import pytest
from huggingface_hub import InferenceClient
from huggingface_hub.errors import BadRequestError

from samesay.server import Access

pytestmark = pytest.mark.usefixtures("only_loopback")

QUERY = "환불받고 싶어요"
TEXTS = ["Where is my parcel?", "환불 되나요?", "I want my money back"]


def openai_client(server, key="unused"):
    return openai.OpenAI(base_url=f"{server.url}/v1", api_key=key, max_retries=0)


def test_openai(real, fast):
    embeddings, vectors = openai_client(real).embeddings, fast.encode(TEXTS)
    for options in ({}, {"encoding_format": "float"}):
        answer = embeddings.create(model="text-embedding-3-small", input=TEXTS, user="me", **options)
        assert np.array_equal([entry.embedding for entry in answer.data], vectors)
        assert [entry.index for entry in answer.data] == [0, 1, 2]
    assert (answer.model, answer.usage.total_tokens) == ("fast", sum(fast.count_tokens(TEXTS)))
    (short,) = embeddings.create(model="fast", input=TEXTS[0], dimensions=64).data
    assert np.allclose(short.embedding, vectors[0, :64] / np.linalg.norm(vectors[0, :64]), atol=1e-6)
    assert next(iter(openai_client(real).models.list())).id == "fast"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"input": [[9906, 1917]]}, openai.BadRequestError, "check_embedding_ctx_length=False"),
        ({"input": [9906, 1917]}, openai.BadRequestError, "send text"),
        ({"input": ""}, openai.BadRequestError, "`input` is empty"),
        ({"input": ["a"] * 2049}, openai.BadRequestError, "the limit is 2,048"),
        ({"model": "structure"}, openai.BadRequestError, "no sentence vectors"),
        ({"model": "accurate"}, openai.NotFoundError, "not started with 'accurate'"),
    ],
)
def test_openai_errors(real, options, error, message):
    with pytest.raises(error, match=message) as caught:
        openai_client(real).embeddings.create(**{"model": "text-embedding-ada-002", "input": "a", **options})
    assert caught.value.type == "invalid_request_error"


def test_cohere(real, fast):
    scores = fast.relevance(QUERY, TEXTS).tolist()
    expected = sorted(enumerate(scores), key=lambda entry: -entry[1])[:2]
    client = cohere.ClientV2(api_key="unused", base_url=real.url)
    for version in (client, cohere.Client(api_key="unused", base_url=real.url)):
        answer = version.rerank(model="rerank-v3.5", query=QUERY, documents=TEXTS, top_n=2)
        assert [(result.index, result.relevance_score) for result in answer.results] == expected
        assert answer.meta.billed_units.search_units == 1
    with pytest.raises(cohere.BadRequestError) as caught:
        client.rerank(model="rerank-v3.5", query=QUERY, documents=[])
    assert caught.value.body == {"message": "`documents` is empty."}


def test_cohere_ranks_the_fields_that_it_is_told_to(shared):
    documents = [{"title": "blue sky", "text": "red car"}, {"title": "red car", "text": "blue sky", "id": 7}]
    rerank = partial(cohere.Client(api_key="unused", base_url=shared.url).rerank, query="red car")
    assert rerank(documents=documents).results[0].index == 0
    best = rerank(documents=documents, rank_fields=["title"], return_documents=True).results[0]
    assert (best.index, best.relevance_score, best.document.id) == (1, 1, 7)


def test_huggingface_hub(real, fast):
    client = InferenceClient(real.url, token="unused")
    assert np.array_equal(client.feature_extraction(TEXTS, normalize=True, truncate=True), fast.encode(TEXTS))
    assert client.feature_extraction(QUERY).shape == (1, len(fast.encode(QUERY)))
    assert client.sentence_similarity(QUERY, TEXTS) == fast.matrix([QUERY], TEXTS)[0].tolist()
    endpoint = InferenceClient(real.url, provider="hf-inference", token="unused")
    assert endpoint.health_check()
    assert endpoint.get_endpoint_info()["model_type"] == {"embedding": {"pooling": fast.pooling}}
    with pytest.raises(BadRequestError, match="`inputs` is empty"):
        client.feature_extraction("")


def test_each_client_sends_the_key_its_own_way(start):
    server = start(access=Access("right"))
    calls = {
        openai.AuthenticationError: lambda key: openai_client(server, key).embeddings.create(
            model="x", input="a"
        ),
        cohere.UnauthorizedError: lambda key: cohere.ClientV2(key, base_url=server.url).rerank(
            model="x", query="a", documents=["b"]
        ),
        OSError: lambda key: InferenceClient(server.url, token=key).sentence_similarity("a", ["a"]),
    }
    for refusal, call in calls.items():
        assert call("right")
        with pytest.raises(refusal, match="401"):
            call("wrong")


MANUAL = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"^### ([^\n]+)\n(?:(?!^#).)*?```python\n(.*?)```", MANUAL, re.DOTALL | re.MULTILINE)


def test_the_manual_has_its_recipes():
    assert {"LangChain", "Qdrant"} <= dict(RECIPES).keys()


@pytest.mark.parametrize("code", dict(RECIPES).values(), ids=dict(RECIPES))
def test_a_recipe_prints_what_the_manual_says(real, code, capsys):
    exec(code.replace("http://127.0.0.1:8000", real.url), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
