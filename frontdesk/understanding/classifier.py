"""Softmax regression, fitted at first use and cached. scikit-learn would stay in memory, at 160 MB."""

import hashlib
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_STEPS = 150
_MOMENTUM = 0.9
_KEPT_ON_DISK = 200
_FEW_COLUMNS = 4
_BLOCK = 512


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
        digest = hashlib.sha256(repr((features.shape, l2, _STEPS, _MOMENTUM)).encode())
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
        logits: Matrix = _product(features, self.coefficients[:-1]) + self.coefficients[-1]
        return logits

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


def _product(left: Matrix, right: Matrix) -> Matrix:
    """On a busy machine, waking BLAS's threads for a few columns takes ten times as long as the sums."""
    if right.shape[1] > _FEW_COLUMNS:
        return left @ right
    product: Matrix = np.einsum("...k,jk->...j", left, np.ascontiguousarray(right.T))
    return product


def _train(features: Matrix, targets: NDArray[np.int64], weights: Matrix, l2: float) -> Matrix:
    """Newton's steps with Böhning's bound for the curvature, which never overshoots, and with momentum."""
    rows = np.hstack([features, np.ones((len(features), 1), np.float32)])
    wanted = np.eye(targets.max() + 1, dtype=np.float32)[targets]
    penalty = np.array([*[l2] * features.shape[1], 0], np.float32)
    weighted = rows.T * weights
    inverse = np.linalg.inv(weighted @ rows / 2 + np.diag(penalty))
    fit = ahead = np.zeros((len(penalty), wanted.shape[1]), np.float32)
    for step in range(_STEPS):
        gradient = weighted @ (softmax(rows @ ahead) - wanted) + penalty[:, None] * ahead
        before, fit = fit, ahead - inverse @ gradient
        ahead = fit + min(step / (step + 3), _MOMENTUM) * (fit - before)
    return fit


def solve(matrix: Matrix, targets: Matrix) -> Matrix:
    """By blocks and in place, for a positive definite matrix. NumPy's takes four times its size again."""
    blocks = row_blocks(len(matrix))
    for at, own in enumerate(blocks):
        rest, inverse = slice(own.stop, None), np.linalg.inv(matrix[own, own])
        matrix[own, rest], targets[own] = inverse @ matrix[own, rest], inverse @ targets[own]
        for later in blocks[at + 1 :]:
            matrix[later, rest] -= matrix[later, own] @ matrix[own, rest]
            targets[later] -= matrix[later, own] @ targets[own]
    for own in reversed(blocks):
        targets[own] -= matrix[own, own.stop :] @ targets[own.stop :]
    return targets


def row_blocks(rows: int) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, rows, _BLOCK)]


def keep_fit(path: Path, coefficients: Matrix, most: int = _KEPT_ON_DISK) -> None:
    """Writes atomically, and drops the oldest fits: every edit of the examples leaves some behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    with draft.open("wb") as file:
        np.save(file, coefficients)
    draft.replace(path)
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-most]:
        old.unlink()
