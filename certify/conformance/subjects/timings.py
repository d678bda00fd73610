"""Predicts the duration of a subject's call from those that it has completed."""

from heapq import nlargest

# From this size on, a call's duration may follow its size rather than a fixed cost.
MIN_SIZE_BOUND_CALL = 1000
_NEAREST_OCTAVE_COUNT = 3  # Tuned (test_timeouts.py): six inputs an octave are seldom all easy.


class Timings:
    """For each octave of size, the latest and the two slowest rates, in seconds per unit."""

    def __init__(self) -> None:
        self._latest_rates: dict[int, float] = {}
        self._slowest_rates: dict[int, list[float]] = {}

    def record_call(self, size: int, seconds: float) -> None:
        """Record a call. The latest rate at most doubles, so one stall cannot exclude an octave."""
        octave = size.bit_length()
        rate = seconds / size
        self._latest_rates[octave] = min(rate, 2 * self._latest_rates.get(octave, rate))
        if size >= MIN_SIZE_BOUND_CALL:
            self._slowest_rates[octave] = nlargest(2, [rate, *self._slowest_rates.get(octave, ())])

    def predict_seconds(self, size: int) -> float:
        """Extrapolate linearly from the nearest calls that are no larger than `size`.

        An input inside the set may take no time at all, so the slow calls count as well as the
        latest. The very slowest does not: it may have been compiling.

        Returns:
            The predicted duration, or 0 if there are no such calls.
        """
        smaller_octaves = (octave for octave in self._latest_rates if octave <= size.bit_length())
        octaves = nlargest(_NEAREST_OCTAVE_COUNT, smaller_octaves)
        if not octaves:
            return 0.0
        slow_rates = (rate for octave in octaves for rate in self._slowest_rates.get(octave, ()))
        return size * max([self._latest_rates[max(octaves)], *nlargest(2, slow_rates)[1:]])
