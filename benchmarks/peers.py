"""CPU time beside the peers, on one thread, warm. R is timed inside R, without the conversion."""

import time
import warnings
from collections.abc import Callable
from functools import partial

import inputs
import numpy as np
from sklearn.linear_model import ElasticNetCV
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import scale
from support import live_r
from threadpoolctl import threadpool_limits

import pgxbridge as pgx

L1_RATIOS, LAMBDAS = np.linspace(0.2, 1, 10), np.exp(np.linspace(5, -6, 250))
TUNE = """function(x, y, alphas, lambda, fold) {
    loadNamespace("glmnet")
    tune <- function(alpha) min(glmnet::cv.glmnet(x, y, alpha = alpha, lambda = lambda, foldid = fold)$cvm)
    c(sum(system.time(best <- min(sapply(alphas, tune)))[1:2]), best)
}"""
PATH = """function(x, y, alpha, lambda)
    min(replicate(5, sum(system.time(glmnet::glmnet(x, y, alpha = alpha, lambda = lambda))[1:2])))"""
MRMR = """function(x, y, estimator) {
    if (!requireNamespace("mRMRe", quietly = TRUE)) return(NaN)
    mRMRe::set.thread.count(1)
    data <- mRMRe::mRMR.data(data.frame(x, y))
    pick <- function() mRMRe::mRMR.classic(
        data = data, target_indices = ncol(x) + 1, feature_count = 30, continuous_estimator = estimator)
    min(replicate(5, sum(system.time(pick())[1:2])))
}"""
CONCORDANCE = """function(y, x, n) min(replicate(3,
    sum(system.time(for (i in seq_len(n)) survival::concordancefit(survival::Surv(y), x))[1:2]) / n))"""


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def report(task: str, peer: str, theirs: float, ours: float, note: str = "") -> None:
    print(f"| {task} | {peer} | {theirs:.3g} s | {ours:.3g} s | {theirs / ours:.1f}x | {note}", flush=True)


def tuning(drug: str, X: np.ndarray, y: np.ndarray) -> None:
    folds = np.random.default_rng(0).permutation(len(y)) % 10
    theirs, minimum = live_r.call(TUNE, X, y, L1_RATIOS, LAMBDAS, folds + 1)
    for task, early_stop in (("Tuning", 0.03), ("Tuning, whole grid", None)):
        model = pgx.models.ElasticNet(L1_RATIOS, LAMBDAS, PredefinedSplit(folds), early_stop)
        ours = seconds(partial(model.fit, X, y), 3)
        report(
            f"{task}: {drug}, {len(y)} lines",
            "cv.glmnet",
            theirs,
            ours,
            f"{model.cv_mse_ / minimum - 1:+.3%}",
        )


def scikit_learn_tuning(X: np.ndarray, y: np.ndarray) -> None:
    """One mixing value only: the whole grid takes scikit-learn too long."""
    with warnings.catch_warnings(action="ignore"):
        theirs = seconds(partial(ElasticNetCV(l1_ratio=1, alphas=LAMBDAS, cv=10).fit, scale(X), y), 1)
    report(
        "Tuning, lasso only", "ElasticNetCV", theirs, seconds(partial(pgx.models.ElasticNet([1]).fit, X, y))
    )


def main() -> None:
    study = inputs.gdsc()
    for drug in ("17-AAG", "PD-0325901", "Nilotinib", "Erlotinib"):
        tuning(drug, *inputs.design(study, drug))
    X, y = inputs.design(study, "17-AAG")
    scikit_learn_tuning(X, y)
    for l1_ratio in (0.2, 0.6, 1):
        ours = seconds(partial(pgx.models.elastic_net_path, X, y, l1_ratio=l1_ratio))
        report(
            f"One full path, mixing {l1_ratio}",
            "glmnet",
            live_r.call(PATH, X, y, l1_ratio, LAMBDAS).item(),
            ours,
        )
    for method in ("spearman", "pearson"):
        ours = seconds(partial(pgx.models.MRMR(correlation=method).fit, X, y))
        report(f"mRMR, {method}", "mRMRe", live_r.call(MRMR, X, y, method).item(), ours)
    for n in (600, 100_000):
        observed, predicted = np.random.default_rng(0).normal(size=(2, n))
        theirs = live_r.call(CONCORDANCE, observed, predicted, 100_000 // n).item()
        ours = seconds(partial(pgx.stats.concordance_index, observed, predicted))
        report(f"Concordance, {n:,} samples", "survival", theirs, ours)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
