"""Softmax regression in numpy: small enough to train at first start, and cached after that."""

import hashlib
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_STEPS = 300
_MEMORY = 10
_TOLERANCE = 1e-5
_KEPT_ON_DISK = 200
_FEW_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class Classifier:
    labels: tuple[str, ...]
    """In sorted order, which is also the order of the columns of `probabilities`."""
    coefficients: Matrix
    """A row for each feature, then one for the bias; a column for each label."""

    @classmethod
    def fit(
        cls,
        features: Matrix,
        labels: Sequence[str],
        *,
        weights: Sequence[float] | Matrix | None = None,
        l2: float = 0.1,
        cache_dir: Path | None = None,
    ) -> Self:
        """Minimises the weighted sum of the rows' log losses plus `l2 / 2` times the squared coefficients.

        With a `cache_dir`, the same training data is fitted only once.
        """
        features = np.ascontiguousarray(features, np.float32)
        shares = np.ones(len(labels), np.float32) if weights is None else np.array(weights, np.float32)
        if not len(labels) or not len(features) == len(labels) == len(shares):
            raise ValueError(f"{len(features)} rows, {len(labels)} labels and {len(shares)} weights to fit")
        names = tuple(sorted(set(labels)))
        targets = np.array([names.index(label) for label in labels], np.int64)
        if cache_dir is None:
            return cls(names, _train(features, targets, shares, l2))
        digest = hashlib.sha256(repr((features.shape, l2, _STEPS, _TOLERANCE)).encode())
        for part in (features, targets, shares):
            digest.update(part.data)
        path = cache_dir / "classifiers" / f"{digest.hexdigest()[:32]}.npy"
        with suppress(OSError, ValueError, EOFError):
            return cls(names, np.load(path))
        coefficients = _train(features, targets, shares, l2)
        with suppress(OSError):
            keep_fit(path, coefficients)
        return cls(names, coefficients)

    def logits(self, features: Matrix) -> Matrix:
        return _logits(features, self.coefficients)

    def probabilities(self, features: Matrix) -> Matrix:
        """A row for each row of features (or one, for a single vector); a column for each label."""
        return softmax(self.logits(features))


def softmax(logits: Matrix) -> Matrix:
    odds: Matrix = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def unit(vectors: Matrix) -> Matrix:
    scaled: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def _logits(features: Matrix, coefficients: Matrix) -> Matrix:
    logits: Matrix = _product(features, coefficients[:-1]) + coefficients[-1]
    return logits


def _product(left: Matrix, right: Matrix) -> Matrix:
    """On a busy machine, waking BLAS's threads for a few columns takes ten times as long as the sums."""
    if right.shape[1] > _FEW_COLUMNS:
        return left @ right
    product: Matrix = np.einsum("...k,jk->...j", left, np.ascontiguousarray(right.T))
    return product


def _train(features: Matrix, targets: NDArray[np.int64], weights: Matrix, l2: float) -> Matrix:
    rows = np.arange(len(targets))
    by_feature = np.ascontiguousarray(features.T)

    def objective(coefficients: Matrix) -> tuple[float, Matrix]:
        errors = softmax(_logits(features, coefficients))
        loss = -(weights * np.log(errors[rows, targets] + 1e-30)).sum(dtype=np.float64)
        errors[rows, targets] -= 1
        errors *= weights[:, None]
        slopes = coefficients[:-1]
        gradient = np.vstack([_product(by_feature, errors) + l2 * slopes, errors.sum(axis=0)])
        return float(loss + l2 / 2 * np.square(slopes).sum(dtype=np.float64)), gradient

    return _minimise(objective, np.zeros((features.shape[1] + 1, targets.max() + 1), np.float32))


def _minimise(objective: Callable[[Matrix], tuple[float, Matrix]], point: Matrix) -> Matrix:
    """L-BFGS with a backtracking line search."""
    loss, gradient = objective(point)
    history: list[tuple[Matrix, Matrix]] = []
    for _ in range(_STEPS):
        direction = _direction(gradient, history)
        slope = _dot(gradient, direction)
        for halvings in range(20):
            step = direction * np.float32(0.5**halvings)
            next_loss, next_gradient = objective(point + step)
            if next_loss < loss + 1e-4 * slope * 0.5**halvings:
                break
        else:
            return point
        point = point + step
        if loss - next_loss < _TOLERANCE * loss:
            return point
        if _dot(step, next_gradient - gradient) > 0:
            history = [*history[1 - _MEMORY :], (step, next_gradient - gradient)]
        loss, gradient = next_loss, next_gradient
    return point


def _direction(gradient: Matrix, history: list[tuple[Matrix, Matrix]]) -> Matrix:
    direction = -gradient
    if not history:
        direction /= max(_dot(gradient, gradient) ** 0.5, 1.0)
        return direction
    alphas = []
    for step, change in reversed(history):
        alphas.append(_dot(step, direction) / _dot(step, change))
        direction -= alphas[-1] * change
    step, change = history[-1]
    direction *= _dot(step, change) / _dot(change, change)
    for (step, change), alpha in zip(history, reversed(alphas), strict=True):
        direction += (alpha - _dot(change, direction) / _dot(step, change)) * step
    return direction


def _dot(left: Matrix, right: Matrix) -> float:
    return float((left * right).sum(dtype=np.float64))


def keep_fit(path: Path, coefficients: Matrix, most: int = _KEPT_ON_DISK) -> None:
    """Writes atomically, and drops the oldest fits: every edit of the examples leaves some behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    with draft.open("wb") as file:
        np.save(file, coefficients)
    draft.replace(path)
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-most]:
        old.unlink()
