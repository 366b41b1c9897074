"""Variants of the small simulated table: cut into levels, or with missing cells."""

import numpy as np
import pandas as pd

import twin
from samples import gaussian

STATEMENTS = list(twin.statements("ABCDE"))[::3]
TRUTH = (("A", "C"), ("B", "C"), ("C", "D"), ("D", "E"))


def categorical(seed=0, rows=600):
    frame = gaussian(seed, rows)
    return pd.DataFrame(
        {name: pd.qcut(frame[name], levels, labels=False) for name, levels in zip(frame, (2, 3, 4, 7, 2), strict=True)}
    )


def with_holes(frame, share=0.15):
    return frame.mask(np.random.default_rng(9).random(frame.shape) < share)


def complete_for(frame, x, y, given):
    return frame[[x, y, *given]].dropna()
