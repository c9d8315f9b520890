"""How long work reports on itself."""

from collections.abc import Callable

# Called with what is being done, how much is done, and of how much, if that is known.
Progress = Callable[[str, int, int | None], None]
