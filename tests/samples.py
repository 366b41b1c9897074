"""Small simulated tables."""

import numpy as np
import pandas as pd


def gaussian(seed=0, rows=2000, arrows=("AC", "BC", "CD", "DE"), names="ABCDE"):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.standard_normal((rows, len(names))), columns=list(names))
    for tail, head in arrows:
        frame[head] += rng.uniform(0.5, 1) * frame[tail]
    return frame


def p_of(oracle, x, y, given):
    return oracle.fact((*oracle.names.numbers((x, y)), oracle.names.mask(given)), True).p
