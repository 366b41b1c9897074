"""Every constant that can change a verdict, with its reason and where it was calibrated.

A number that only sizes a cache or a batch stays beside its code. The certificate checker keeps its own copies of those
that are part of the format, so a change to one of them needs a new version of certificates.

"Simulations" are those of `scripts/calibrate_fit.py --tuning`. "Real tables" are those of `scripts/real_tables.py`
that are not held out. Where neither is named, the value follows from its reason and was not tuned.
"""

# ---- Reading a table ----

DEFAULT_ALPHA = 0.01
"""The level of a test of independence. A search runs thousands, so it is below the usual 0.05."""
MIN_ROWS = 10
"""With fewer, even a correlation of 0.75 passes for chance."""
MAX_LEVELS = 32
"""Whole numbers with more values are measurements."""
NO_ACCIDENT = 3
"""So many cells with one odd value may be a code for a missing cell, and so many repeated rows may be copies."""
STANDING_OUT = 5
"""A value is suspect if it lies so many times the range of the others away from them, or if it is written like a code
and is so many times as common as any other."""
RARE_CODE_SHARE = 0.2
"""A value in a larger share of the cells, such as a dose of 0, is data unless it is written like a code."""
VALUES_BESIDE_A_NEGATIVE = 20
"""Among so many values that are not negative, a negative one is out of place."""
COPIES_THAT_MATTER = 0.02
"""A share of the rows. So many copies inflate a test statistic by about twice that share."""
NEARLY_DETERMINED = 1e-3
"""A column that keeps less of its variance given the others is checked, row by row, for being a rounded formula."""
MAX_FOR_FORMULAS = 300
"""Columns. With more, products and rounded sums are not sought, as that would take longer than reading the table."""
VALUES_OF_A_FORMULA = 20
"""Two columns with fewer values may rise together because one is a cause of the other."""
ORDINARY_SQUARE = 3.0
"""A squared z-score that chance gives often. It is below every usual threshold, so rare values do not matter there."""

# ---- What a DAG costs on data ----

LEAST_EDGE_PRICE, PRICE_A_LOG_ROW = 11.0, 1.7
"""An edge with one parameter costs the larger of 11 and 1.7 log rows. Chance gains 11 once in 1,000. Simulations."""
PARAMETER_PRICE = 2.0
"""Akaike's price, twice what a parameter gains by chance."""
TABLE_PARAMETER_PRICE, CELL_PRICE = 1.4, 0.8
"""In a table of probabilities, the second part is charged only if the cell occurs: real tables have many that cannot.
With over half charged so, unrelated parents would pay by splitting a table into single rows. Simulations."""
SLACK, SHORT_SCALE_FACTOR = 0.005, 4
"""Under the cost with slack, an edge must also explain this share of a variance: no model is quite right, and with
enough rows its errors pay any fixed price. A short scale blurs what it measures, so its edges need 4 times that. Real
tables, and simulations cut into five levels."""
MARGIN, MARGIN_FOR_FEW_ROWS = 7.0, 45.0
"""The default margin is 7 + 45 / sqrt(rows), under the price of an edge. So a collider counts only if an edge between
its parents would gain little; with few rows, even an edge that matters gains little. Real tables and simulations."""
CURVES_MARGIN_SHARE = 0.5
"""Curves have four parameters an edge, and so less power. With the whole margin, a third of the arrows go. With 0.3,
more than twice as many are backwards. Real tables."""
TYPICAL_COLUMNS = 12
"""The margin is less with fewer columns, which leave chance fewer ways to mislead. Simulations."""
ROWS_A_CELL = 50
"""With fewer, the true table for a variable and three parents may not pay, so the margin is wider. Simulations."""

# ---- How columns enter a cost ----

RARE_CATEGORY = 5
"""A category with fewer rows gets no indicator: two that fell on one row would look like a perfect correlation."""
INDICATOR_NOISE = 1e-3
"""The share of variance added to each indicator, since one may determine another, as a town does its country."""
GAIN_BY_NORMAL_SCORES = 1.4
"""A skewed or long-tailed column enters by its normal scores if they raise its squared correlations by this factor. In
simulations, they do for nearly all logarithmic scales and outliers, and for few straight effects with skewed noise."""
SHORT_SCALE = 10
"""A scale with more levels loses under 3% of the variance of what it measures."""
ENOUGH_COMPLETE = 0.8
"""If this share of the rows that would be counted is complete, no missing category is filled in."""
MISSING_RIDGE = 0.1
"""Times (features / rows) squared. It keeps a wide table's estimated correlations invertible, and spares a long one."""
FILLING_ROUNDS, FILLING_SWEEPS = 8, 4
"""With 15% of the categories missing, more find no further arrows. Simulations."""
FILLED_ROWS_FACTOR = 1.2
"""Rows with a hole still say something. So once categories are filled in, the rows count for this many times those that
have three columns, but for no more than have two. Simulations with 15% and 30% missing."""
RELATED_BY_CHANCE = 0.001
"""The chance that some unrelated columns pass for related, and so have a say in the choice of model."""

# ---- How columns enter a test; the first four bear on the costs too ----

HARMLESS_SKEW, HARMLESS_KURTOSIS = 0.3, 0.5
"""Below these a column is taken as it is. 0.3% of cells at four standard deviations pass the second."""
SHAPE_DEVIATIONS = 4
"""A skew or kurtosis must also pass so many standard errors, as a Gaussian column does once in some hundreds."""
CODES_SHARE, CODES_P = 0.1, 1e-3
"""Whole numbers are mere codes if a straight line misses this share of what their levels explain, at this p-value."""
EM_STEPS, EM_SETTLED = 40, 0.3
"""Correlations with missing cells are estimated in so many steps, or until no entry would move by over so many standard
errors in all the steps that would follow."""
ROWS_A_FEATURE, LEAST_SHARE_TOGETHER, MOST_HOLES_A_ROW = 10, 0.25, 64
"""Tests use that estimate only within these. With fewer rows its regressions overfit; if some pair is seen together in
a smaller share of the rows it leans on its model; and a row costs the cube of its holes."""
MOST_LEVELS_IN_STRATA = 7
"""Conditioning on a longer scale than such a rating leaves too few rows in each stratum."""
MOST_MIXED_LEVELS = 5
"""Under `--test mixed`, whole numbers with more levels are numeric."""
ROWS_AN_INDICATOR = 20
"""With fewer, the groups of a categorical column would explain a long tail away by chance."""
HARMLESS_RARITY = 1e-3
"""Rare values below this change a squared z-score near the threshold by under 3%, and need no correction."""

# ---- Rows that depend on one another ----

SERIAL_DEVIATIONS, LEAST_AUTOCORRELATION = 4, 0.1
"""Neighbouring rows count as dependent if a column's autocorrelation passes so many standard errors, and this size.
Allowing for a sort leaves less than that."""
DISTINCT_ROWS_FOR_COPIES = 20
"""With fewer distinct rows, their counts may have a common factor by chance or by design."""
IDENTIFYING_SHARE = 0.9
"""A column with so many values for each distinct row tells rows apart."""
ROWS_WORTH_A_WARNING = 1.5
"""Results say so if it takes this many rows to be worth one."""

# ---- Rows from experiments ----

UNEVEN_MISSING = 0.8
"""A column is refused if the share of its cells that are there, inside an experiment or outside it, is clearly under
this much of the other share. The estimate would make up rows on one side, and those would decide directions."""
OFF_TARGET_SHARE = 0.02
"""Experiments on other variables changed one directly if they explain this share of what its parents leave. It is four
times the slack, so an edge too faint to be drawn is no alarm."""

# ---- What an arrow must show ----

VISIBLE_RATIO = 2
"""Given a collider, its parents must correlate by twice what they do without it, plus a standard error. A chain must
show a like fall. Real tables."""
FAINTEST_VISIBLE, WEIGHT_AGAINST, PLAINLY_VISIBLE = 0.02, 2, 0.06
"""Unless the model may be exact, a reason needs more: 0.02, plus twice the plainest sign of a collider at the arrow's
other end, but at most 0.06. Real tables, where 0.02 alone lets through nearly twice the share of backward arrows."""
CANCELLED_DEVIATIONS = 2
"""Two neighbours count as unrelated if they correlate by under 0.02 plus so many standard errors. Real tables, where
about a third of the arrows into such a variable were backwards."""
CURVED_SHARE = 0.05
"""The model is seen to fail if curves explain this share of what a line leaves."""
PARENTS_MULTIPLIED = 8
"""The products of up to so many parents are among those curves."""
FALSE_ALARMS = 1e-4
"""The chance that a check of one variable fires where the model is right."""
SIGN_BINS, SIGN_DEVIATIONS = 8, 3.5
"""An effect has no sign if it goes the other way by so many standard errors between two of so many bins. Chance does
that to about one flat effect in 200, and to far fewer that have a slope."""
UNEXPLAINED_CORRELATION = 0.1
"""A weaker dependence that the best DAG lacks is not worth a warning."""
UNRELATED_DEVIATIONS, CONFOUNDED_DEVIATIONS = 2.5, 4
"""For A *-> B <-> C <-* D, the pairs that are apart must correlate by under 2.5 standard errors, and by over 4 given
the collider between them. Without these, a third of such heads were wrong in simulations. 5 gives no fewer
wrong marks than 4, which is about what an edge must show."""
NEIGHBOURS_TRIED = 8
"""For a set that separates the ends of an edge. Their sets of up to three are under 100 tests."""

# ---- The search for DAGs on data ----

MAX_EXHAUSTIVE = 20
"""Variables. Each one more doubles the time and the memory. Past it, nothing is certified."""
LINEAR_WINDOW, MULTINOMIAL_WINDOW = 10, 7
"""Past that, each arrow is confirmed by an exhaustive search of so many variables near it, which takes milliseconds."""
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

# ---- The solver's search for separating sets ----

MAX_POOL = 20
"""Every set of so many variables is tried: a million, in a fraction of a second. An edge that this and the next two
leave with sets untried gets the proviso that none of those separates it."""
MAX_SETS_ASKED = 1 << 11
"""For each edge, where sets must be asked one by one. That is every set of a part of 13 variables."""
NEAREST_POOL = 10
"""In a larger part, the sets of so many nearest variables are tried. The solver spends more on an edge."""
SETS_OF_A_SIZE = 1000
"""Of a variable's neighbours, so many sets of each size are tried too. That is every set of up to 12 neighbours."""
SEARCHED_AS_PC_DOES = 300
"""Up to so many variables, the sets that PC would find are tried too. Beyond, that outlasts all the solving."""
QUICK_SETS = 1000
"""The quick search for gaps tries so many sets of one size for a pair. Around hubs, a few false edges may be left."""

# ---- Axioms on partial facts ----

MAX_UNDER_AXIOMS = {"semigraphoid": 12, "gaussoid": 8}
"""Variables. Each one more doubles the statements that may be derived. Past it, witnesses are checked against the
listed facts only."""
