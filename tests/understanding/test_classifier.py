from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from frontdesk.understanding import classifier
from frontdesk.understanding.classifier import Classifier, solve

FEATURES = np.array([[1, 0], [0.9, 0.1], [0, 1], [0.1, 0.9]], np.float32)
LABELS = ["tea", "tea", "coffee", "coffee"]


def test_it_learns_and_sorts_its_labels() -> None:
    fitted = Classifier.fit(FEATURES, LABELS)
    chances = fitted.probabilities(FEATURES)
    assert fitted.labels == ("coffee", "tea")
    assert [fitted.labels[column] for column in chances.argmax(axis=1)] == LABELS
    assert chances.sum(axis=1) == pytest.approx(1)


def test_weights_settle_a_disagreement() -> None:
    same = np.ones((2, 1), np.float32)
    fitted = Classifier.fit(same, ["a", "b"], weights=[3, 1])
    assert fitted.probabilities(same[0]) == pytest.approx([0.75, 0.25], abs=0.01)


@pytest.mark.parametrize("labels", [LABELS, ["tea", "milk", "coffee", "coffee"]])
def test_the_fit_minimises_the_stated_loss_for_any_number_of_labels(labels: list[str]) -> None:
    fitted = Classifier.fit(FEATURES, labels, l2=0.7)
    errors = fitted.probabilities(FEATURES) - np.equal.outer(labels, fitted.labels)
    assert FEATURES.T @ errors + 0.7 * fitted.coefficients[:-1] == pytest.approx(0, abs=1e-3)


def test_the_fit_is_scikit_learns() -> None:
    chance = np.random.default_rng(1)
    features = classifier.unit(chance.normal(size=(600, 40)).astype(np.float32))
    labels = [str(each) for each in (features[:, :3] + chance.normal(0, 0.05, (600, 3))).argmax(axis=1)]
    weights = chance.uniform(0.1, 1, 600).tolist()
    theirs = LogisticRegression(C=1 / 0.35, tol=1e-8).fit(features, labels, weights)
    ours = Classifier.fit(features, labels, weights=weights, l2=0.35)
    assert ours.probabilities(features) == pytest.approx(theirs.predict_proba(features), abs=1e-3)


def test_the_same_data_is_fitted_once(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    first = Classifier.fit(FEATURES, LABELS, cache_dir=tmp_path)
    monkeypatch.delattr(classifier, "_train")
    assert np.array_equal(
        Classifier.fit(FEATURES, LABELS, cache_dir=tmp_path).coefficients, first.coefficients
    )


def test_a_damaged_cache_is_fitted_again(tmp_path: Path) -> None:
    first = Classifier.fit(FEATURES, LABELS, cache_dir=tmp_path)
    for path in tmp_path.rglob("*.npy"):
        path.write_bytes(path.read_bytes()[:40])
    assert np.array_equal(
        Classifier.fit(FEATURES, LABELS, cache_dir=tmp_path).coefficients, first.coefficients
    )


def test_rows_and_labels_must_match() -> None:
    with pytest.raises(ValueError, match="4 rows, 3 labels"):
        Classifier.fit(FEATURES, LABELS[:3])


def test_solving_by_blocks_agrees_with_numpy():
    points = np.random.default_rng(1).normal(size=(1100, 20)).astype(np.float32)
    matrix, targets = points @ points.T / 20 + np.eye(1100, dtype=np.float32), points[:, :3] ** 2
    expected = np.linalg.solve(matrix, targets)
    assert np.allclose(solve(matrix, targets), expected, atol=1e-3)
