"""A file that holds one creature: a typed stat block, or an actor exported from Foundry."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.sheets.actors import read_actor, system_chosen
from fistful.sheets.changed import preferring, read_changed
from fistful.sheets.draft import listed_things
from fistful.sheets.reading import Creature, Reading
from fistful.sheets.stat_files import read_stats
from fistful.sheets.systems.exports import is_export
from fistful.typed.documents import read_document, within
from fistful.words import squashed


def read_creature(
    data: bytes,
    source: str,
    system: str | None = None,
    own_map: str = "",
    follow: Callable[[str], Creature] | None = None,
) -> Creature:
    """`source` names the file in messages. A bundled `system`, or the text of a map, counts only for an actor.

    `follow` gives the creature that "from" names, where there is a way to.
    """
    document = read_document(data, source)
    with within(source):
        if is_export(document):
            return read_actor(document, system_chosen(system, document) if system else None, own_map=own_map)
        # `fistful stats --json` prints the stat block under "stats", beside its notes.
        printed = document.get("stats")
        typed = printed if isinstance(printed, Mapping) and "name" not in document else document
        own = {squashed(key): it for key, it in typed.items() if squashed(key) in ("from", "prefers")}
        rest = {key: it for key, it in typed.items() if squashed(key) not in own}
        reading = read_changed(_base(own["from"], follow).reading, rest) if "from" in own else read_stats(rest)
        reading = preferring(reading, own["prefers"]) if "prefers" in own else reading
        if typed is printed:
            reading = _also_not_counted(reading, document.get("not_counted", []))
    return Creature(reading, reading.stats.hp)


def _also_not_counted(reading: Reading, printed: object) -> Reading:
    if not isinstance(printed, list) or not all(isinstance(it, str) and it.strip() for it in printed):
        raise Refusal(ErrorCode.BAD_STATS, '"not_counted" is a list of words, as in ["Pack Tactics"].')
    return replace(reading, not_counted=listed_things(*printed, *reading.not_counted))


def _base(name: object, follow: Callable[[str], Creature] | None) -> Creature:
    if follow is None:
        fix = "Load that creature itself and change it here, or load what `fistful stats --json` prints for this file"
        raise Refusal(ErrorCode.BAD_STATS, f'Only the command line follows "from" to another file. {fix}.')
    if not isinstance(name, str) or not name.strip():
        raise Refusal(ErrorCode.BAD_STATS, '"from" names a file or a sample, as in from = "riswynn.json".')
    return follow(name)
