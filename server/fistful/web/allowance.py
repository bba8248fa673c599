"""A rate limit that lets bursts through."""

from time import monotonic


class Allowance:
    """Holds up to `burst` uses, and regains `rate` of them a second."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate = rate
        self._burst = self._left = burst
        self._counted_at = monotonic()

    @property
    def spent(self) -> bool:
        now = monotonic()
        self._left = min(self._left + (now - self._counted_at) * self._rate, self._burst)
        self._counted_at = now
        return self._left < 1

    def take(self) -> bool:
        if self.spent:
            return False
        self._left -= 1
        return True
