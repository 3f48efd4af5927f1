import numpy as np
import pytest

import samesay
from samesay.structure import grid as layout


@pytest.fixture(scope="session")
def structure():
    return samesay.load("structure")


@pytest.fixture(scope="session")
def make_grid():
    """A grid and facts from a table of likenesses. Halves match as well as whole words, unless given."""

    def make(likeness, before=None, after=None, **traits):
        likeness = np.array(likeness, np.float32)
        grid, facts = layout.new_grid(max(likeness.shape))
        grid[:], facts[:] = 0, 0
        facts[:, :, layout.WEIGHT] = 1
        for kind, table in ((layout.LIKENESS, likeness), (layout.BEFORE, before), (layout.AFTER, after)):
            table = likeness if table is None else np.array(table)
            grid[0, : table.shape[0], : table.shape[1], kind] = table
            grid[1, : table.shape[1], : table.shape[0], kind] = table.T
        for name, sides in traits.items():
            for side, values in enumerate(sides):
                facts[side, : len(values), getattr(layout, name.upper())] = values
        return grid, facts

    return make
