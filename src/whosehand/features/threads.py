"""Spreads array work, during which NumPy lets go of the interpreter, over the cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4  # beyond this they only queue for the interpreter


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map in as many threads as BLAS is allowed. Meanwhile BLAS itself is held to one."""
    libraries = _blas().info() if len(items) > 1 else ()
    allowed = min((library["num_threads"] for library in libraries), default=1)
    threads = min(allowed, len(items), _MOST_THREADS)
    if threads <= 1:
        return [function(item) for item in items]
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        shares = [items[start::threads] for start in range(threads)]
        done = list(pool.map(lambda share: [function(item) for item in share], shares))
    return [done[index % threads][index // threads] for index in range(len(items))]


@cache
def _blas() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
