"""Run independent tasks on all cores, with a progress bar."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

from .._solver.blas import one_thread

Result = TypeVar("Result")
# Workers take about two seconds to start, so they only pay for a job that has longer than this left.
_SECONDS_WORTH_WORKERS = 4


def run_tasks(
    function: Callable[..., Result],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    progress: bool,
    title: str,
) -> list[Result]:
    """`function(*task)` for each task, in order. With `n_jobs=None`, workers start only if they will pay."""
    n_workers = effective_n_jobs(-1 if n_jobs is None else n_jobs)
    done: list[Result] = []
    with tqdm(
        total=len(tasks), desc=title, unit="fit", disable=not progress, delay=1, mininterval=0.5
    ) as bar:
        clock = 0.0
        while len(done) < len(tasks) and (
            n_workers == 1 or (n_jobs is None and _is_quick(done, tasks, clock))
        ):
            done.append(_run(function, tasks[len(done)]))
            bar.update()
            # The first task also compiles or loads the kernels, once for all workers, so it is not timed.
            clock = clock or time.perf_counter()
        if rest := tasks[len(done) :]:
            workers = Parallel(n_jobs=n_workers, return_as="generator")
            for result in workers(delayed(_run)(function, task) for task in rest):
                done.append(result)
                bar.update()
    return done


def _is_quick(done: Sequence[object], tasks: Sequence[object], clock: float) -> bool:
    if len(done) < 2:
        return True
    seconds_each = (time.perf_counter() - clock) / (len(done) - 1)
    return seconds_each * (len(tasks) - len(done)) < _SECONDS_WORTH_WORKERS


def _run(function: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    with one_thread():
        return function(*task)
