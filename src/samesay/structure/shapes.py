"""Every shape that a phrase of the exact division may have. Shape 0 is one link; the rest grow from it."""

import numpy as np

from samesay.structure.features import FULL_LENGTH, reorder_cost

STEPS = np.array([(1, 1), (1, 2), (2, 1), (1, -1)])
"""From one link of a phrase to the next, in our text and in theirs: on, over a word, or back."""

WIDEST = 2 * FULL_LENGTH - 1
"""The most words of ours that a phrase covers."""


def _grow() -> tuple[list[np.ndarray], np.ndarray]:
    shapes, longer = [np.zeros((1, 2), np.int64)], []
    for links in shapes:
        longer.append([0] * len(STEPS))
        for step, link in enumerate(links[-1] + STEPS):
            if len(links) < FULL_LENGTH and link[1] not in links[:, 1]:
                longer[-1][step] = len(shapes)
                shapes.append(np.vstack([links, link]))
    return shapes, np.array(longer)


def _outline(links: np.ndarray) -> list[int]:
    step = links[-1] - links[-2] if len(links) > 1 else STEPS[0]
    return [*links[-1], links[:, 1].min(), links[:, 1].max(), *step, len(links)]


LINKS, LONGER = _grow()
"""The links of each shape, counted from its first; and the shape that each step makes of it, or else 0."""

OUTLINES = np.array([_outline(links) for links in LINKS])
"""The two words of its last link, their first and last word, its last step, and its number of links."""

REORDERED = np.array([reorder_cost.py_func(links, len(links)) for links in LINKS])
