"""Every constant that can change a verdict, with its reason and where it was calibrated.

A number that only sizes a cache or a batch stays beside its code. The certificate checker keeps its own copies of those
that are part of the format, so a change to one of them needs a new version of certificates.

"Simulations" are those of `scripts/calibrate_fit.py --tuning`. "Real tables" are the tuning halves of
`scripts/real_tables.py`. Where neither is named, the value follows from its reason and was not tuned.
"""

# ---- What a DAG costs on data ----

LEAST_EDGE_PRICE, PRICE_A_LOG_ROW = 11.0, 1.7
"""An edge with one parameter costs the larger of 11 and 1.7 log rows. Chance gains 11 once in 1,000. Simulations."""
PARAMETER_PRICE = 2.0
"""Akaike's price, twice what a parameter gains by chance."""
TABLE_PARAMETER_PRICE, CELL_PRICE = 1.4, 0.8
"""In a table of probabilities, the second part is charged only if the cell occurs: real tables have many that cannot.
With over half charged so, unrelated parents would pay by splitting a table into single rows. Simulations."""
TYPICAL_COLUMNS = 12
"""The margin is less with fewer columns, which leave chance fewer ways to mislead. Simulations."""
ROWS_A_CELL = 50
"""With fewer, the true table for a variable and three parents may not pay, so the margin is wider. Simulations."""

# ---- How columns enter a cost ----

RARE_CATEGORY = 5
"""A category with fewer rows gets no indicator: two that fell on one row would look like a perfect correlation."""
INDICATOR_NOISE = 1e-3
"""The share of variance added to each indicator, since one may determine another, as a town does its country."""
SHORT_SCALE = 10
"""A scale with more levels loses under 3% of the variance of what it measures."""
ENOUGH_COMPLETE = 0.8
"""If this share of the rows that would be counted is complete, no missing category is filled in."""
MISSING_RIDGE = 0.1
"""Times (features / rows) squared. It keeps a wide table's estimated correlations invertible, and spares a long one."""
FILLING_ROUNDS, FILLING_SWEEPS = 8, 4
"""With 15% of the categories missing, more find no further arrows. Simulations."""

# ---- The search for DAGs on data ----

MAX_EXHAUSTIVE = 20
"""Variables. Each one more doubles the time and the memory. Past it, nothing is certified."""
RESTARTS_FROM_RIVALS = 4
"""On simulations of 18 variables, these cut the arrows that a plausible rival would refute from 2% to under 1%."""
EDGES_LOST = 4
"""A variable stops moving along an order once it has lost the price of so many edges: it seldom wins that back."""
JOINT_PARENTS_TRIED, FURTHER_PARENTS = 2, 3
"""Parents that pay only together: how many first ones are tried, and how many more after each. On dense categorical
simulations, these cut the searches that ended above the true DAG's cost from 13 in 24 to none."""
JOINT_PARENT_DEVIATIONS = 2.5
"""Such a first parent fits better than chance by so many standard deviations. On simulations, 2 finds no cheaper DAGs
and takes 40% longer."""
ROWS_A_JOINT_PARAMETER = 16
"""With fewer rows for each of such a parent's parameters, the still larger table that follows cannot pay."""
ROWS_A_PARENT = 4
"""With fewer rows for each parent of a variable, noise alone would seem to pay for further ones."""
