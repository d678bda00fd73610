"""A cache of the packings that a tree has built, with a memory limit."""

from threading import Lock

from certify.arguments import Array


class PackingCache:
    """Thread-safe storage for up to `max_bytes` of the packings of `step_count` steps.

    `packings_by_step[k - 1]` maps the bytes of a centre to the packing of step k around it.
    """

    def __init__(self, step_count: int, max_bytes: int) -> None:
        self.packings_by_step: list[dict[bytes, Array]] = [{} for _ in range(step_count)]
        self._free_bytes = max_bytes
        self._lock = Lock()

    def try_store(self, step_number: int, centre: bytes, packing: Array) -> bool:
        """Store a copy of `packing` under `step_number` and `centre`.

        Packings of later steps, which fewer draws share, are evicted if space is needed.

        Returns:
            Whether there was enough space.
        """
        with self._lock:
            if self._free_bytes < packing.nbytes:
                for later_packings in reversed(self.packings_by_step[step_number:]):
                    while later_packings and self._free_bytes < packing.nbytes:
                        _, evicted = later_packings.popitem()
                        self._free_bytes += evicted.nbytes
            if self._free_bytes < packing.nbytes:
                return False
            packings = self.packings_by_step[step_number - 1]
            if centre not in packings:
                packings[centre] = packing.copy()
                self._free_bytes -= packing.nbytes
            return True
