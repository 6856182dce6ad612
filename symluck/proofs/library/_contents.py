"""The derivations that ship with symluck, and the outside theorems that they cite, by id."""

from collections.abc import Mapping

from symluck.proofs._derivation import Derivation, Theorem
from symluck.proofs._shelves import OUTSIDE, RESULTS
from symluck.proofs.library import (
    _cited_theorems,
    _counting,
    _ghost,
    _luckiness,
    _makovoz,
    _margin,
    _sharper,
    _solving,
    _stability,
)

results: Mapping[str, Derivation] = RESULTS
outside: Mapping[str, Theorem] = OUTSIDE

RESULTS.stock(
    _luckiness.theorem_3,
    _luckiness.theorem_5,
    _counting.equation_6,
    _luckiness.theorem_8,
    _luckiness.theorem_9,
    _counting.theorem_10,
    _counting.theorem_12,
    _stability.theorem_14,
    _stability.lemma_16,
    _margin.theorem_17,
    _counting.lemma_18,
    _luckiness.lemma_19,
    _ghost.lemma_20,
    _ghost.lemma_21,
    _ghost.lemma_22,
    _ghost.lemma_23,
    _ghost.theorem_24,
    _ghost.lemma_25,
    _makovoz.theorem_27,
    _makovoz.corollary_28,
    _makovoz.corollary_29,
    _makovoz.theorem_30,
    _sharper.algorithmic_luckiness_sharp,
    _sharper.algorithmic_luckiness_agnostic_sharp,
    _makovoz.makovoz_sharp,
    _margin.margin_cover,
    _margin.margin_compression,
    _solving.tangent,
    _solving.lambert,
    _solving.lambert_falling,
    _solving.iterated_logarithm,
    _solving.quadratic,
    _solving.quadratic_root,
    _solving.squaring,
    _solving.products,
    _solving.sum_of_roots,
    _solving.shares,
    _solving.unequal_powers,
    _solving.rounding,
    _solving.poisson,
)

OUTSIDE.stock(
    _cited_theorems.binomial_median,
    _cited_theorems.cantelli,
    _cited_theorems.hoeffding,
    _cited_theorems.mcdiarmid,
    _cited_theorems.sauer,
    _cited_theorems.serfling,
)
