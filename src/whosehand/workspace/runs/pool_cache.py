"""The count cache in which a pool is counted, which can take minutes."""

import time
from collections.abc import Sequence

from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.workspace.context import Context

SECONDS_BETWEEN_SAVES = 2.0
_TEXTS_AT_ONCE = 4


class PoolCache(CountCache):
    """It stores its counts and reports progress as it goes. `counted` gains their documents."""

    def __init__(self, context: Context, texts: Sequence[str], counted: set[str]) -> None:
        super().__init__(context.texts(texts), context.cached)
        self._context, self._counted, self._saved = context, counted, time.monotonic()

    def __reduce__(self) -> tuple[type[CountCache], tuple[dict[str, str]]]:
        """A scorer that holds on to it takes only the texts to a worker."""
        return CountCache, (self.texts,)

    def prepare(self, feature_sets: Sequence[FeatureSet], digests: Sequence[str]) -> None:
        for features in feature_sets:
            self.fetch(features, digests)
        for done in range(0, len(digests), _TEXTS_AT_ONCE):
            if time.monotonic() - self._saved > SECONDS_BETWEEN_SAVES:
                self.save()
                self._context.progress("Counting the pool", done, len(digests))
            super().prepare(feature_sets, digests[done : done + _TEXTS_AT_ONCE])

    def save(self) -> None:
        self._counted |= self._context.keep(self)
        self._saved = time.monotonic()
