import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samesay
from samesay.server import limits
from samesay.text import check_text

TEXTS = ["red apple pie", "blue sky", "red apple pie", "apple pie red", "the blue sky", ""]


def test_score_gives_what_the_library_gives(shared, toy):
    one = shared.post("/v1/score", json={"left": "red apple", "right": "red car"}).json()
    assert one == {"model": "toy", "score": toy.score("red apple", "red car")}
    many = shared.post("/v1/score", json={"left": TEXTS, "right": TEXTS[::-1]}).json()
    assert many["score"] == toy.score(TEXTS, TEXTS[::-1]).tolist()
    assert shared.post("/v1/score", json={"left": [], "right": []}).json()["score"] == []


def test_explain_gives_what_the_library_gives(real, fast):
    pair = {"left": " 🍕 환불 되나요?", "right": "환불받고 싶어요"}
    assert real.post("/v1/explain", json=pair).json() == fast.explain(**pair).to_dict()


def test_a_request_can_name_any_served_model(real):
    pair = {"left": "Where is the bank?", "right": "Where is my dog?"}
    names = [model["id"] for model in real.get("/v1/models").json()["data"]]
    assert names == ["fast", "instant", "structure", "blend"]
    for name in names:
        answer = real.post("/v1/score", json=pair | {"model": name}).json()
        assert answer == {"model": name, "score": samesay.score(**pair, model=name)}


def test_tasks_give_what_the_library_gives(shared, toy):
    def post(task, **body):
        return shared.post(f"/v1/{task}", json={"texts": TEXTS, **body}).json()

    assert post("dedupe", threshold=0.8) == samesay.dedupe(TEXTS, toy, threshold=0.8).to_dict()
    assert post("dedupe", against=["blue sky"], threshold=0.9)["kept"] == [0, 2, 3, 4, 5]
    assert post("cluster", clusters=3) == samesay.cluster(TEXTS, 3, model=toy).to_dict()
    assert post("cluster", threshold=0.9) == samesay.cluster(TEXTS, threshold=0.9, model=toy).to_dict()
    predictions = post("classify", examples=["apple pie", "sky"], labels=["food", 7], k=1)["predictions"]
    expected = samesay.classify(TEXTS, ["apple pie", "sky"], ["food", 7], toy, k=1)
    assert predictions == [prediction.to_dict() for prediction in expected]
    assert [prediction["label"] for prediction in predictions] == ["food", 7, "food", "food", 7, None]


def test_search_reaches_only_the_indexes_named_at_start_up(start, shared, toy, tmp_path):
    index = samesay.Index.build(TEXTS, toy, records=[{"row": row} for row in range(len(TEXTS))])
    index.save(tmp_path / "other")
    client = start(indexes={"faq": index})
    hits = [hit.to_dict() for hit in index.search("blue", 2)]
    assert client.post("/v1/search", json={"query": "blue", "k": 2}).json() == {"index": "faq", "hits": hits}
    assert client.post("/v1/search", json={"query": ["blue"], "k": 2}).json()["hits"] == [hits]
    assert client.get("/v1/indexes").json() == [{"name": "faq", "texts": 6, "model": "toy"}]
    assert client.post("/v1/search", json={"query": "a", "index": str(tmp_path / "other")}).status_code == 404
    assert "--index" in shared.post("/v1/search", json={"query": "a"}).json()["detail"]


def test_search_takes_answers_a_threshold_and_a_filter(start, toy):
    index = samesay.Index.build(
        ["how to pay", "how to pay", "where is it"],
        toy,
        answers=["by card", "by kakaopay", "on its way"],
        records=[{"shop": "Seoul"}, {"shop": "Busan"}, {"shop": "Seoul"}],
    )
    client = start(indexes={"faq": index})

    def search(query, **options):
        return client.post("/v1/search", json={"query": query, **options}).json()

    (hit,) = search("kakaopay", threshold=0.05)["hits"]
    assert (hit["position"], hit["answer"], hit["matched"]) == (1, "by kakaopay", "answer")
    assert search("kakaopay", threshold=0.05, where={"shop": "Seoul"})["hits"] == []
    assert [hit["position"] for hit in search("how to pay", where={"shop": ["Seoul"]})["hits"]] == [0, 2]
    assert "Its records have: shop" in search("pay", where={"city": "Seoul"})["detail"]
    graded = {"queries": ["where is it", "kakaopay", "hello"], "expected": [2, 0, None]}
    assert (
        client.post("/v1/evaluate", json=graded).json() == samesay.evaluate_index(index, **graded).to_dict()
    )


def test_differences_are_given_in_plain_words(shared):
    pair = {"left": "It costs 30 dollars", "right": "It costs 80 dollars"}
    (difference,) = shared.post("/v1/differences", json=pair).json()["differences"]
    assert (difference["kind"], difference["right"]["text"]) == ("number", "80 dollars")
    assert difference["reason"] == "The amounts differ: 30 dollars, 80 dollars"
    assert shared.post("/v1/explain", json=pair).json()["differences"] == [difference]


def test_match_and_compare_give_what_the_library_gives(shared, toy):
    left = [{"name": "acme kettle k20", "size": 2}, {"name": "red lamp", "size": None}]
    tables = {"left": left, "right": [{"item": "blue sky"}, {"item": "acme k20 kettle 2"}]}
    tables |= {"on": ["name", "size"], "right_on": "item"}
    matched = shared.post("/v1/match", json=tables).json()
    assert matched == samesay.match(**tables, model=toy).to_dict()
    assert [hit and hit["record"] for hit in matched["matches"]] == [{"item": "acme k20 kettle 2"}, None]

    documents = {"left": "We ship by air. Returns take 30 days.", "right": "Returns take 14 days. Hello."}
    compared = shared.post("/v1/compare", json=documents).json()
    assert compared == samesay.compare_documents(**documents, model=toy).to_dict()
    assert [compared["counts"][kind] for kind in ("changed", "added", "dropped")] == [1, 1, 1]


@given(
    st.lists(st.sampled_from(["\ud83d", "\ude00", "😀", "\\", "ud83d", "한", '"']), max_size=6).map("".join)
)
def test_half_an_emoji_is_read_as_the_library_reads_it(shared, text):
    body = json.dumps({"left": text, "right": "a"})
    answer = shared.post("/v1/explain", content=body, headers={"content-type": "application/json"})
    assert answer.json()["left"] == check_text(json.loads(body)["left"])


def test_a_folder_model_is_served_without_its_path(start, toy, tmp_path):
    toy.name = str(tmp_path / "mine")
    client = start()
    assert client.get("/info").json()["model_id"] == "mine"
    assert client.post("/v1/score", json={"left": "a", "right": "b", "model": toy.name}).status_code == 404


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("score", {"left": "a"}, 422, "`right` is missing."),
        ("score", {"left": ["a", None], "right": ["a", "b"]}, 422, "`left[1]` is not a string."),
        ("score", {"left": "a", "right": ["b"]}, 422, "two texts or two lists"),
        ("score", {"left": ["a"], "right": []}, 422, "`left` has 1 texts and `right` has 0"),
        ("score", {"left": "가" * 50_001, "right": "b"}, 422, "50,001 characters; the limit is 50,000"),
        ("score", {"left": "a", "right": "b", "model": "accurate"}, 404, "It has: toy"),
        ("score", ["a", "b"], 422, "The body is not a JSON object"),
        ("dedupe", {"texts": [""] * 100_001}, 422, "100,001 items; the limit is 100,000"),
        ("dedupe", dict.fromkeys(range(999)), 422, "999 fields"),
        ("dedupe", {"texts": [], "treshold": 0.5}, 422, "`treshold` is not a field"),
        ("dedupe", {"texts": [], "threshold": 85}, 422, "less than or equal to 1"),
        ("cluster", {"texts": ["a"], "clusters": 2}, 422, "Cannot make 2 clusters"),
        ("classify", {"texts": [], "examples": ["a"], "labels": []}, 422, "1 examples but 0 labels"),
        (
            "classify",
            {"texts": [""] * 999, "examples": ["a"] * 999, "labels": [], "k": 999},
            422,
            "Lower `k`",
        ),
        ("match", {"left": [{"a": "x", "b": "y"}], "right": ["x"]}, 422, "Say which columns of `left`"),
        ("match", {"left": [{"a": ["x"]}], "right": ["x"]}, 422, "`left[0].a`: it must be a string"),
        ("compare", {"left": " ", "right": "A text."}, 422, "The left document is empty"),
        ("rerank", {"query": "a", "documents": [{"title": "a"}]}, 422, "Name its own in `rank_fields`"),
        ("rerank", {"query": "a" * 50_000, "documents": ["b"] * 400}, 422, "the limit is 16,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(shared, path, body, status, message):
    answer = shared.post(f"/v1/{path}", json=body)
    assert answer.status_code == status
    assert message in answer.json()["detail"]


@pytest.mark.parametrize(
    ("content", "kind", "status"),
    [
        (b'{"left": "a", "right": "b"}', "application/x-www-form-urlencoded", 415),
        (b'{"left": ', "application/json", 400),
        ('{"left": "환불", "right": "b"}'.encode("cp949"), "application/json", 400),
        (b"[" * 100_000, "application/json", 400),
        (b"", "application/json", 422),
        (rb'{"left": "a", "right": "b", "\ud83d": 1}', "application/json", 422),
        (rb'{"left": "a", "right": "b", "model": "\ud83d"}', "application/json", 404),
        (b'{"left": NaN, "right": "b"}', "application/json", 422),
    ],
    ids=range(8),
)
def test_a_broken_body_is_refused_in_a_short_message(shared, content, kind, status):
    answer = shared.post("/v1/score", content=content, headers={"content-type": kind})
    assert answer.status_code == status
    assert 10 < len(answer.json()["detail"]) < 150


def _examples(client):
    """A valid body for each POST route, as /docs makes them."""
    api = client.get("/openapi.json").json()
    for path, methods in api["paths"].items():
        if "post" in methods:
            reference = methods["post"]["requestBody"]["content"]["application/json"]["schema"]["$ref"]
            schema = api["components"]["schemas"][reference.rpartition("/")[2]]
            fields = schema["properties"]
            yield path, {name: fields[name]["examples"][0] for name in schema["required"]}, list(fields)


def test_every_documented_example_works_and_no_value_makes_a_route_fail(start, toy):
    client = start(indexes={"faq": samesay.Index.build(TEXTS, toy)})
    examples = list(_examples(client))
    assert len(examples) == 17
    for path, body, _ in examples:
        assert client.post(path, json=body).status_code == 200, path

    leaves = st.none() | st.booleans() | st.integers() | st.floats(-9, 9) | st.text(max_size=8)
    values = st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(st.just("text"), inner), max_leaves=4
    )

    @settings(max_examples=300)
    @given(st.sampled_from([(path, body, name) for path, body, names in examples for name in names]), values)
    def never_fails(example, value):
        path, body, name = example
        assert client.post(path, json=body | {name: value}).status_code in (200, 400, 404, 422)

    never_fails()


def test_tei_formats(shared, toy):
    texts = ["blue sky", "red apple", "blue sky", "red"]
    scores = toy.matrix(["red apple pie"], texts)[0].tolist()
    ranks = shared.post("/rerank", json={"query": "red apple pie", "texts": texts, "truncate": True}).json()
    assert ranks == [{"index": index, "score": scores[index]} for index in (1, 3, 0, 2)]
    with_text = shared.post("/", json={"query": "red apple pie", "texts": texts, "return_text": True}).json()
    assert with_text[0] == {"index": 1, "score": scores[1], "text": "red apple"}
    inputs = {"source_sentence": "red apple pie", "sentences": texts}
    assert shared.post("/similarity", json={"inputs": inputs}).json() == scores
    assert np.array_equal(shared.post("/embed", json={"inputs": "red"}).json(), toy.encode(["red"]))
    assert (shared.get("/health").status_code, shared.get("/health").content) == (200, b"")


def test_an_empty_or_overlong_text_does_not_fail_its_batch(shared, toy):
    long = "red " + " " * 50_000 + "sky"
    body = {"query": "red", "texts": ["", long], "truncate": True}
    assert shared.post("/rerank", json=body).json() == [{"index": 1, "score": 1}, {"index": 0, "score": 0}]
    ends = shared.post("/embed", json={"inputs": [long], "truncate": True, "truncation_direction": "Left"})
    assert np.array_equal(ends.json(), toy.encode(["sky"]))
    body = {"inputs": {"source_sentence": "red", "sentences": ["", long]}, "parameters": {"truncate": True}}
    assert shared.post("/", json=body).json() == [0, 1]
    for path in ("/v1/rerank", "/v2/rerank"):
        results = shared.post(path, json={"query": "red", "documents": ["", long]}).json()["results"]
        assert [result["relevance_score"] for result in results] == [1, 0]


def test_a_prompt_name_is_a_role(start, toy):
    assert start().post("/embed", json={"inputs": "a", "prompt_name": "document"}).status_code == 200
    assert toy.role == "passage"


def test_tokens_point_into_the_text_as_given(real, fast):
    texts = ["  🍕 Pizza  두판 주세요!", ""]
    tokens, none = real.post("/tokenize", json={"inputs": texts}).json()
    assert [len(tokens), len(none)] == fast.count_tokens(texts)
    assert all(token["text"] == texts[0][token["start"] : token["stop"]] for token in tokens)
    covered = {at for token in tokens for at in range(token["start"], token["stop"])}
    assert set("".join(texts[0][at] for at in covered)) >= set("🍕Pizza두판주세요")


def test_one_server_is_an_embedder_and_a_reranker_to_dify(real):
    """Dify reads the first key of `model_type`, and adds each route to the address that it was given."""
    kinds = [list(real.get(f"{base}/info").json()["model_type"]) for base in ("", "/reranker")]
    assert kinds == [["embedding"], ["reranker"]]
    body = {"query": "How long is delivery?", "texts": ["Delivery takes two days."], "return_text": True}
    assert real.post("/reranker/rerank", json=body).json() == real.post("/rerank", json=body).json()


def test_jina_format(shared, toy):
    body = {
        "model": "jina-reranker-v3",
        "query": "red",
        "documents": ["sky", {"text": "red car"}],
        "top_n": None,
    }
    answer = shared.post("/v1/rerank", json=body).json()
    assert {name: answer[name] for name in ("model", "usage", "results")} == {
        "model": "toy",
        "usage": {"total_tokens": 4},
        "results": [
            {"index": 1, "relevance_score": toy.score("red", "red car"), "document": {"text": "red car"}},
            {"index": 0, "relevance_score": 0, "document": {"text": "sky"}},
        ],
    }
    (best,) = shared.post("/v1/rerank", json=body | {"top_n": 1, "return_documents": False}).json()["results"]
    assert list(best) == ["index", "relevance_score"]


@pytest.mark.parametrize(
    ("path", "body", "status", "kind"),
    [
        ("/embed", {"inputs": []}, 400, "Empty"),
        ("/embed", {"inputs": ["a", ""]}, 400, "Empty"),
        ("/", {"inputs": {"source_sentence": "a", "sentences": []}}, 400, "Empty"),
        ("/rerank", {"query": "a", "texts": []}, 400, "Empty"),
        ("/embed", {"inputs": ["a"] * (limits.MAX_VECTORS + 1)}, 422, "Validation"),
        ("/embed", {"inputs": "a", "dimensions": 257}, 422, "Validation"),
        ("/rerank", {"query": "a", "texts": ["a" * 50_001]}, 422, "Validation"),
        ("/reranker/rerank", {"query": "", "texts": ["a"]}, 400, "Empty"),
        ("/tokenize", {"inputs": ["a" * 50_000] * 10}, 422, "Validation"),
        ("/embed", {"inputs": "a", "prompt_name": "summary"}, 422, "Validation"),
    ],
)
def test_tei_errors(shared, path, body, status, kind):
    answer = shared.post(path, json=body)
    assert (answer.status_code, answer.json()["error_type"]) == (status, kind)
    assert answer.json()["error"].startswith("`")
