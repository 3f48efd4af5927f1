import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from samesay.prepared import Prepared, Ragged

runs = st.lists(st.lists(st.integers(0, 9), max_size=4), min_size=1, max_size=6)


def prepared_from(lists):
    values = np.array([value for run in lists for value in run], np.int64)
    return Prepared(
        {"sum": np.array(list(map(sum, lists)))}, {"run": Ragged.from_lengths(values, list(map(len, lists)))}
    )


@given(runs, runs, st.data())
def test_joining_taking_and_saving_act_as_on_lists(first, second, choices):
    lists = first + second
    positions = choices.draw(st.lists(st.integers(0, len(lists) - 1)))
    joined = Prepared.concatenate([prepared_from(first), prepared_from(second)])
    taken = Prepared.from_arrays(joined.take(positions).to_arrays())
    assert [taken.ragged["run"].run(place).tolist() for place in range(len(taken))] == [
        lists[p] for p in positions
    ]
    assert taken.fixed["sum"].tolist() == [sum(lists[position]) for position in positions]
