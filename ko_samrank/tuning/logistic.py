"""Logistic regression that shrinks toward given weights, with a penalty for each feature.

scikit-learn's shrinks toward zero alone, and takes no offset by which to shift that.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

from ko_samrank.arrays import Floats
from ko_samrank.scoring.ranker import logistic


@dataclass(frozen=True)
class Rows:
    """Training rows. Weight vectors hold the dense columns, then the sparse ones, then the bias."""

    dense: Floats
    sparse: Any
    targets: Floats
    importance: Floats


# NumPy and SciPy each bring a pool of threads; taking turns, they spin against each other and run severalfold slower.
@ThreadpoolController().wrap(limits=1, user_api="blas")  # type: ignore[untyped-decorator]
def fit_logistic(rows: Rows, centre: Floats, penalties: Floats, start: Floats | None = None) -> Floats:
    width = rows.dense.shape[1]
    means = (rows.importance @ rows.dense / rows.importance.sum()).astype(np.float32)
    # Centring the columns and scaling them by their curvature cuts the iterations severalfold.
    dense = rows.dense - means
    curvature = (rows.importance * np.maximum(rows.targets, 0.01) * 0.5).astype(np.float32)
    spread = [np.einsum("r,rc,rc->c", curvature, dense, dense), rows.sparse.T @ curvature, [curvature.sum()]]
    scale = 1 / np.sqrt(penalties + np.concatenate(spread))
    start = centre if start is None else start

    def weights_at(point: Floats) -> Floats:
        step: Floats = point * scale
        step[-1] -= step[:width] @ means
        return start + step

    def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
        weights = weights_at(point)
        logits = dense @ weights[:width].astype(np.float32) + rows.sparse @ weights[width:-1]
        logits += weights[-1] + weights[:width] @ means
        errors = rows.importance * (logistic(logits) - rows.targets)
        pull = penalties * (weights - centre)
        loss = rows.importance @ (np.logaddexp(0, logits) - rows.targets * logits) + 0.5 * pull @ (weights - centre)
        gradient = np.concatenate([errors.astype(np.float32) @ dense, rows.sparse.T @ errors, [errors.sum()]]) + pull
        gradient[:width] -= pull[-1] * means
        return float(loss), gradient * scale

    options = {"maxiter": 200, "ftol": 1e-5}
    return weights_at(
        minimize(loss_and_gradient, np.zeros(len(centre)), jac=True, method="L-BFGS-B", options=options).x
    )
