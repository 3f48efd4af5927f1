import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from samesay import Collection, InputError, cluster
from samesay.files.table import Table
from samesay.tasks import report
from samesay.tasks.linkage import Graph, average_linkage

texts_of = st.lists(
    st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=4).map(" ".join), min_size=1, max_size=60
)


def check(result, texts, model):
    sizes = np.bincount(result.labels)
    assert sizes.min() > 0 and list(sizes) == sorted(sizes, reverse=True)
    assert [result.labels[position] for position in result.representatives] == list(range(len(sizes)))
    assert (
        result.scores
        == model.score(texts, [texts[result.representatives[at]] for at in result.labels]).tolist()
    )
    assert [group[0] for group in result.members] == result.representatives
    assert sorted(at for group in result.members for at in group) == list(range(len(texts)))
    assert len(set(zip(texts, result.labels, strict=True))) == len(set(texts))


@given(texts_of, st.data())
def test_a_count_is_met_exactly(bags, texts, data):
    count = data.draw(st.integers(1, len(set(texts))))
    check(result := cluster(texts, count, model=bags), texts, bags)
    assert len(result.representatives) == count


@given(texts_of, st.floats(0, 1))
def test_every_text_passes_the_threshold_against_its_representative(bags, texts, threshold):
    check(result := cluster(texts, threshold=threshold, model=bags), texts, bags)
    assert min(result.scores) >= threshold


@given(st.integers(2, 30), st.floats(0.1, 1), st.integers(0, 99))
def test_merging_is_scipys_average_linkage(nodes, density, seed):
    chance = np.random.default_rng(seed)
    pairs = nodes * (nodes - 1) // 2
    weights = squareform(chance.random(pairs) * (chance.random(pairs) < density))
    sources, targets = np.nonzero(weights)
    strengths = average_linkage(Graph.of(nodes, sources, targets, weights[sources, targets] / 2)).strengths
    heights = linkage(1 - squareform(weights), "average")[:, 2]
    assert np.sort(strengths)[::-1][:-1] == pytest.approx(1 - heights, abs=1e-7)


@pytest.mark.parametrize("options", [{"clusters": 12}, {"threshold": 0.5}, {}])
def test_planted_groups_are_found(bags, topics, options):
    texts, labels = topics(12, 70)
    assert adjusted_rand_score(labels, cluster(texts, model=bags, **options).labels) > 0.99


@given(st.lists(st.text("abc ", max_size=5), max_size=40))
def test_by_default_outliers_are_one_last_cluster(bags, texts):
    result = cluster(texts, model=bags)
    assert len(result.keywords) == len(result.members) == len(set(result.labels))
    assert not result.outliers or sorted(result.members[-1]) == result.outliers
    assert {at for at, text in enumerate(texts) if not text.strip()} <= set(result.outliers)
    assert len(result.to_pandas()) == len(texts)


@pytest.mark.parametrize(("groups", "size"), [(1, 12), (2, 6), (5, 2), (5, 8)])
def test_texts_that_fit_nowhere_are_outliers(bags, topics, groups, size):
    texts = ["quite another thing", "nothing like it", *topics(groups, size)[0]]
    result = cluster(texts, model=bags)
    assert (result.outliers, len(result.members), result.keywords[-1]) == ([0, 1], groups + 1, [])


def test_a_few_enquiries_fall_into_their_topics(fast):
    topics = [
        ("Where is my parcel?", "My order has not arrived yet"),
        ("I want a refund", "Can I get my money back?"),
        ("I forgot my password", "I can't log in to my account"),
        ("How do I change my delivery address?", "I moved, please update my address"),
        ("Do you have this in a larger size?", "Is this available in XL?"),
    ]
    labels = cluster([text for topic in topics for text in topic], model=fast).labels
    assert adjusted_rand_score(np.arange(10) // 2, labels) > 0.8


def test_no_text_is_scored_against_itself_for_its_links(bags, topics, monkeypatch):
    calls, compare = [], bags.compare
    monkeypatch.setattr(bags, "compare", lambda *given: calls.append(given[2:]) or compare(*given))
    cluster(topics(5, 8)[0], model=bags)
    rows, columns = calls[0]
    assert len(rows) == 40 * 39 and (rows != columns).all()


def test_keywords_are_content_words_without_particles_or_boilerplate(bags):
    texts = ["배송비가 얼마 인가요", "배송비는 얼마 예요", "my passwords were lost", "my password was lost"]
    result = cluster([f"안녕하세요. {text}" for text in texts], 2, model=bags)
    assert result.keywords[0][0] == "배송비"
    assert {word[:8] for word in result.keywords[1]} == {"password", "lost"}


def test_groups_that_no_link_joins_are_merged_whole(bags, topics):
    texts, labels = topics(12, 40)
    result = cluster(texts, 3, model=bags)
    assert len(result.representatives) == 3
    assert len(set(zip(labels, result.labels, strict=True))) == 12


def test_the_representative_is_the_most_typical(bags):
    assert cluster(["a b x", "a b y", "a b", "a b z"], 1, model=bags).representatives == [2]


def test_empty_texts_do_not_use_up_a_cluster(bags):
    assert cluster(["a b", "", "x y", "a b c", " ", "x y z", "a b d"], 2, model=bags).labels == [
        0,
        1,
        2,
        0,
        1,
        2,
        0,
    ]
    assert cluster([], model=bags).labels == []
    assert cluster([""], 1, model=bags).labels == [0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clusters": 3}, "2 different"),
        ({"clusters": 0}, "whole"),
        ({"clusters": 1, "threshold": 0.5}, "not both"),
    ],
)
def test_bad_options_are_named(bags, options, message):
    with pytest.raises(InputError, match=message):
        cluster(["a", "a", "b"], model=bags, **options)


def test_the_page_shows_text_as_text(bags):
    table = Table.from_columns(
        {"<b>": ["<script>x</script> a b", "a b"], "<i>": ["<img src=x>", 3]}, "<u>.csv"
    )
    page = report.cluster_page(cluster(table.texts(0), 1, model=bags), table, 0)
    assert not any(tag in page for tag in ("<script", "<img", "<b>", "<i>", "<u>", "http:", "https:"))
    assert "&lt;script&gt;x" in page and "&lt;img src=x&gt;" in page


def test_the_page_cuts_only_the_largest_clusters_short(bags, monkeypatch):
    monkeypatch.setattr(report, "MOST_ROWS", 10)
    page = report.cluster_page(cluster(["a"] * 50 + ["b"] * 3 + ["c"], threshold=0.9, model=bags))
    assert page.count('<tr><td class="number">') == 10
    assert "And 44 more." in page and page.count(" more.") == 1


def test_another_threshold_reuses_the_links_and_gives_the_same_clusters(bags, topics, monkeypatch):
    texts, pairs, counts = topics(20, 30)[0], [], []
    compare = bags.compare
    monkeypatch.setattr(bags, "compare", lambda *given: pairs.append(len(given[2])) or compare(*given))
    fresh, first = cluster(texts, threshold=0.6, model=bags), sum(pairs)
    cluster(kept := Collection.build(texts, bags), threshold=0.3)
    pairs.clear()
    assert cluster(kept, threshold=0.6, progress=counts.append) == fresh
    assert sum(pairs) <= first - 10 * len(texts)
    assert sum(counts) == len(texts)
