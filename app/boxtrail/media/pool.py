"""A few decoders, so that several runs of reads can each keep their place."""

from boxtrail.media.cursors import Cursor, Need
from boxtrail.media.source import Decoded, Decoder, Source

_DECODERS = 6
_SEEK_COST = 4  # in frames decoded


class DecoderPool:
    """Gives each need the decoder best placed for it, sparing those that other cursors follow."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._users: dict[Decoder, tuple[Cursor, int]] = {}  # the one used last comes last

    def advance(self, need: Need, active: list[Cursor]) -> Decoded | None:
        user = need.cursor, need.cursor.direction
        limit = need.number - self._source.group_start(need.number) + _SEEK_COST
        distances = {
            decoder: distance
            for decoder in self._users
            if (distance := decoder.distance(need.number)) is not None and distance <= limit
        }
        decoder = min(distances, key=distances.__getitem__, default=None)
        decoder = decoder or self._spare(user, active)
        self._users.pop(decoder, None)
        self._users[decoder] = user
        if not distances:
            decoder.seek(need.number)
        return decoder.advance(need.number, need.keep_from)

    def close(self) -> None:
        while self._users:
            self._users.popitem()[0].close()

    def _spare(self, user: tuple[Cursor, int], active: list[Cursor]) -> Decoder:
        free = [d for d, last in self._users.items() if last == user or last[0] not in active]
        for decoder in free[1:]:  # each holds some twenty frames' worth of memory
            del self._users[decoder]
            decoder.close()
        if free:
            return free[0]
        if len(self._users) < _DECODERS:
            return self._source.open_decoder()
        return next(iter(self._users))
