"""Each integration inside its real library."""

import asyncio
import pickle

import numpy as np
import pandas as pd
import pytest

from samesay import integrations

PASSAGES = ["The shop opens at nine.", "Refunds reach your card in three days.", "배송은 이틀 걸립니다."]
QUERY = "When will I get my refund?"
TEXTS = [
    "I want a refund",
    "Refund my order",
    "환불해 주세요",
    "Where is my parcel?",
    "The parcel is late",
    "배송 조회",
]
LABELS = ["refund"] * 3 + ["delivery"] * 3


def test_langchain(fast):
    from langchain_core.vectorstores import InMemoryVectorStore

    store = InMemoryVectorStore.from_texts(PASSAGES, integrations.SamesayEmbeddings(fast))
    found = asyncio.run(store.as_retriever().ainvoke(QUERY))
    assert found[0].page_content == PASSAGES[1]
    (best,) = integrations.SamesayReranker(model=fast, top_n=1).compress_documents(found[::-1], QUERY)
    assert best.metadata == {"relevance_score": fast.relevance(QUERY, PASSAGES)[1]}
    assert not found[0].metadata
    assert integrations.SamesayReranker(model=fast).compress_documents([], QUERY) == []


def test_llamaindex(fast):
    from llama_index.core import VectorStoreIndex
    from llama_index.core.schema import TextNode

    embedding = integrations.SamesayEmbedding(fast)
    index = VectorStoreIndex([TextNode(text=text) for text in PASSAGES], embed_model=embedding)
    found = asyncio.run(index.as_retriever(similarity_top_k=3).aretrieve(QUERY))
    assert found[0].text == PASSAGES[1]
    (best,) = integrations.SamesayRerank(fast, top_n=1).postprocess_nodes(found[::-1], query_str=QUERY)
    assert (best.text, best.score) == (PASSAGES[1], fast.relevance(QUERY, PASSAGES)[1])
    assert embedding.to_dict()["model_name"] == "fast"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", ["SamesayVectorizer", "SamesayClassifier"])
def test_estimator_checks(name):
    """scikit-learn skips, for any estimator of texts, the checks that would feed it numbers."""
    from sklearn.exceptions import NotFittedError
    from sklearn.utils import estimator_checks as checks

    estimator = getattr(integrations, name)()
    checks.check_estimator(estimator)
    for check in (
        checks.check_no_attributes_set_in_init,
        checks.check_parameters_default_constructible,
        checks.check_get_params_invariance,
        checks.check_set_params,
        checks.check_estimator_repr,
        checks.check_mixin_order,
        checks.check_valid_tag_types,
    ):
        check(name, estimator)
    with pytest.raises(NotFittedError):
        (getattr(estimator, "predict", None) or estimator.transform)(TEXTS)


def test_scikit_learn_pipelines(fast):
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline

    frame = pd.DataFrame({"text": TEXTS})
    columns = make_column_transformer((integrations.SamesayVectorizer(fast), ["text"]))
    pipeline = (
        make_pipeline(columns, LogisticRegression(C=100)).set_output(transform="pandas").fit(frame, LABELS)
    )
    assert pipeline.predict(frame).tolist() == LABELS
    assert np.array_equal(pipeline[0].transform(frame), fast.encode(TEXTS))

    classifier = integrations.SamesayClassifier(fast)
    assert cross_val_predict(classifier, TEXTS, LABELS, cv=3).tolist() == LABELS
    fitted = pickle.loads(pickle.dumps(classifier.fit(frame, LABELS)))
    assert fitted.classes_.tolist() == ["delivery", "refund"]
    assert fitted.predict_proba(["refund please"])[0, 1] > 0.5
