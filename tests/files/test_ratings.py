import numpy as np
import pytest

from samesay.errors import InputError
from samesay.files.ratings import as_ratings


@pytest.mark.parametrize(
    ("cells", "values", "binary"),
    [
        (["2,500", " 5 ", "０", "4점", "1e0"], [0.5, 1, 0, 0.8, 0.2], False),
        (["80%", 0.25], [0.8, 0.25], False),
        ([7, 10], [0.7, 1], False),
        (np.float32([55, 0]), [0.55, 0], False),
        (["−1", "0", "1"], [0, 0.5, 1], False),
        (["Yes", "아니오", True, "FALSE", "O", 0], [1, 0, 1, 0, 1, 0], True),
        (np.array([True, False]), [1, 0], True),
    ],
)
def test_ratings_are_scaled_from_0_to_1(cells, values, binary):
    ratings = as_ratings(cells)
    assert ratings.values == pytest.approx(values)
    assert ratings.binary == binary


@pytest.mark.parametrize("cell", ["", None, float("nan"), "inf", "1e999", "1,234.5", "neutral", [1]])
def test_what_is_not_a_rating_is_named(cell):
    with pytest.raises(InputError, match="Position 1 of `ratings`"):
        as_ratings([1, cell])


def test_the_top_of_the_scale_can_be_set():
    assert as_ratings([1, 2], top=4).values.tolist() == [0.25, 0.5]
    with pytest.raises(InputError, match="reach 5"):
        as_ratings([1, 5], top=4)
