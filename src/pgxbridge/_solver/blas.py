"""One BLAS thread: a threaded product sums in another order, and results must depend on the seed alone."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _controller() -> ThreadpoolController:
    # Finding the loaded libraries takes milliseconds, as long as a small fit.
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    return _controller().limit(limits=1)
