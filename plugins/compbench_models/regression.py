"""Baroni & Zamparelli's (2010) lexical function, as equation 5 of Kartsaklis et al. (2014) has it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from compbench import Composer, Evidence, Need, Relation, Vector, Word, option, unit
from compbench_models.lexical_function import LexicalFunction, LexicalModel
from compbench_models.ridge import LAMBDAS, Ridge, fit_ridge
from compbench_models.training_phrases import MIN_EXAMPLES, training_phrases


@dataclass(frozen=True, eq=False)
class Matrix:
    ridge: Ridge
    diagonal: float
    facts: dict[str, Any]

    def __call__(self, argument: Vector) -> Vector:
        x = unit(argument)
        return self.diagonal * x + self.ridge(x)


@dataclass(frozen=True)
class Regression(LexicalModel):
    """One matrix a functor, by ridge regression from argument vectors to holistic phrase vectors."""

    name = "regression"
    needs = Need.VECTORS | Need.PHRASES
    #: How often a phrase must occur to be trained on.
    min_count: int = option(5, low=1)
    #: Lambda; 0 chooses it for each matrix by leave-one-out error.
    ridge: float = option(0.0, low=0)
    #: What the matrix is shrunk towards: zero, as in the paper, or the best multiple of the identity.
    prior: str = option("identity", choices=("zero", "identity"))

    def fit(self, evidence: Evidence) -> Composer:
        return LexicalFunction(evidence, partial(self.learn, evidence))

    def learn(self, evidence: Evidence, relation: Relation, functor: Word) -> Matrix | None:
        phrases = training_phrases(evidence, relation, functor, self.min_count)
        X, Y = unit(evidence.word_vectors[phrases.arguments]), unit(evidence.embed(phrases.contexts))
        usable = X.any(1) & Y.any(1)
        X, Y = X[usable], Y[usable]
        if len(X) < MIN_EXAMPLES:
            return None
        diagonal = float(np.vecdot(X, Y).mean()) if self.prior == "identity" else 0.0
        ridge = fit_ridge(X, Y - diagonal * X, np.array([self.ridge]) if self.ridge else LAMBDAS)
        return Matrix(ridge, diagonal, {"training phrases": len(X), "lambda": f"{ridge.strength:.3g}"})
