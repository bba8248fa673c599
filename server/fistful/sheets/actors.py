"""From a Foundry actor to the map of its game system: a world's own, or a bundled one."""

import re
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal, quoted, suggest
from fistful.sheets.draft import listed_notes
from fistful.sheets.maps.creatures import MappedActor
from fistful.sheets.maps.files import BUNDLED, bundled_map, map_of_setting, read_map
from fistful.sheets.maps.misses import Miss
from fistful.sheets.maps.system_map import SystemMap
from fistful.sheets.reading import Creature
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.exports import modernized, system_of, version_of
from fistful.sheets.systems.profiles import Profile
from fistful.words import find_word, is_blank, shown

SYSTEMS = tuple(sorted(BUNDLED))
_NO_MAP = Profile(stored=("name", "type"))
# A path to hit points has never counted for these, and worlds may have stored one.
_IGNORE_HP_PATH = ("ose", "dnd5e", "worldbuilding")


class MapTrial(Struct, frozen=True):
    """What a map makes of one actor: a `creature`, or else the `problem`, which may be on a `line` of the map."""

    creature: Creature | None = None
    problem: str | None = None
    line: int | None = None
    misses: tuple[Miss, ...] = ()
    profile: Profile | None = None


def profile(system: str, hp_path: str | None = None, own_map: str = "") -> Profile:
    """What the module should send and write. A world has at most one of `hp_path` and the text of its `own_map`."""
    try:
        chosen = _map_for(system, hp_path, own_map)
    except Refusal:
        # A world must open whatever it has stored. Each of its sheets is refused with the cause.
        return _NO_MAP
    return chosen.profile if chosen else _NO_MAP


def read_actor(
    actor: Mapping[str, object], system: str | None = None, hp_path: str | None = None, own_map: str = ""
) -> Creature:
    """An exported actor, or one trimmed by its `profile`. With no `system`, its stamp and shape decide."""
    sheet = sheet_of(actor)
    system = _system_of(sheet) if system is None and not own_map else system or ""
    if chosen := _map_for(system, hp_path, own_map):
        return _with_version(MappedActor(chosen, sheet).creature(), sheet, chosen.newest)
    name = sheet.name("this actor")
    cause = (
        f"Fistful has no map for the game system of {name}, {quoted(system)}"
        if system
        else f"Fistful cannot tell which game system {name} is from"
    )
    raise Refusal(
        ErrorCode.UNKNOWN_SYSTEM,
        f"{cause}. In Foundry, click Map this game system, above the list of players. Elsewhere, "
        f"choose a map file or one of {', '.join(SYSTEMS)}: under Game system, or with --system.",
    )


def try_map(text: str, actor: Mapping[str, object]) -> MapTrial:
    """Near misses can only be found in what is there, so this wants the whole actor."""
    sheet, mapped, sent = sheet_of(actor), None, None
    try:
        chosen = read_map(text)
        mapped, sent = MappedActor(chosen, sheet, explains=True), chosen.profile
        return MapTrial(mapped.creature(), misses=tuple(mapped.misses), profile=sent)
    except Refusal as refusal:
        line, misses = refusal.details.get("line"), tuple(mapped.misses) if mapped else ()
        return MapTrial(None, refusal.message, line if isinstance(line, int) else None, misses, sent)


def system_chosen(typed: str, export: Mapping[str, object]) -> str:
    """Several systems keep hit points at one path, so a wrong choice would be read, and wrongly."""
    system, sheet = system_named(typed), sheet_of(export)
    if not bundled_map(system).recognizes(sheet) and (other := _shaped_like(sheet, BUNDLED)):
        cause = f"{sheet.name('This actor')} is from {bundled_map(other).name}, and not {bundled_map(system).name}"
        raise Refusal(ErrorCode.BAD_ACTOR, f"{cause}. Choose that game system, or none.")
    return system


def system_names() -> dict[str, str]:
    return {system: bundled_map(system).name for system in SYSTEMS}


def system_named(typed: str) -> str:
    if found := find_word(typed, SYSTEMS):
        return found
    raise Refusal(ErrorCode.UNKNOWN_SYSTEM, f"No game system {quoted(typed)} is bundled. {suggest(typed, SYSTEMS)}")


def sheet_of(actor: Mapping[str, object]) -> ActorData:
    if not isinstance(actor, Mapping):
        raise Refusal(
            ErrorCode.BAD_ACTOR, f"An actor cannot be {shown(actor)}. Use Export Data on the actor in Foundry."
        )
    return ActorData.of(modernized(actor))


def _map_for(system: str, hp_path: str | None, own_map: str) -> SystemMap | None:
    if own_map:
        return read_map(own_map)
    if hp_path and not is_blank(hp_path) and system not in _IGNORE_HP_PATH:
        return map_of_setting(hp_path)
    return bundled_map(system) if system in BUNDLED else None


def _with_version(creature: Creature, sheet: ActorData, newest: int | None) -> Creature:
    version = version_of(sheet)
    major = re.match("[vr]?([0-9]+)", version)
    if newest is None or not version or (major and int(major[1]) <= newest):
        return creature
    note = f"Fistful does not know version {version} of this game system. Check these stats against the sheet."
    return replace(creature, reading=replace(creature.reading, notes=listed_notes(note, *creature.reading.notes)))


def _system_of(export: ActorData) -> str:
    """Among our systems a stamp can be stale, so shape decides. A fork has the shape but not the meanings."""
    stamp = system_of(export)
    if stamp and stamp not in SYSTEMS:
        return stamp
    # The stamp comes first, since it is nearly always right.
    return _shaped_like(export, (stamp, *BUNDLED)) or stamp


def _shaped_like(export: ActorData, systems: tuple[str, ...]) -> str | None:
    return next((it for it in systems if it and bundled_map(it).recognizes(export)), None)
