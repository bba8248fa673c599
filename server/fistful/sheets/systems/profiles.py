"""What the module is asked to send of an actor, and where it writes."""

from msgspec import Struct

from fistful.sheets.systems.actor_data import MAX_DESCRIPTION


class SuitedRule(Struct, frozen=True):
    """As `set_rule` takes it."""

    variant: str
    add_ons: tuple[str, ...] = ()
    options: dict[str, bool | int | str] = {}


class Profile(Struct, frozen=True):
    """All that the module knows of a game system. A `*` in a path stands for every key."""

    known: bool = False
    hp_path: str | None = None
    temp_path: str | None = None
    # The system changes live hit points for reasons of its own, so the stored ones count.
    hp_stored: bool = False
    # The system draws its own floating numbers when hit points change.
    floats_numbers: bool = False
    # Rules to offer a new world, if the one that it starts with does not play the system's game.
    suited_rules: tuple[SuitedRule, ...] = ()
    # Paths into `actor.toObject()`, and into the actor itself, which has derived values and effects.
    stored: tuple[str, ...] = ()
    live: tuple[str, ...] = ()
    item_types: tuple[str, ...] = ()
    item_stored: tuple[str, ...] = ()
    item_live: tuple[str, ...] = ()
    # Keys of the system's world settings.
    settings: tuple[str, ...] = ()
    # By type: such an item is sent only if the value at one of these paths matches its pattern, in any letter case.
    item_filters: dict[str, dict[str, str]] = {}
    # By type: the paths that are sent of an item that its filters turn away.
    item_outlines: dict[str, tuple[str, ...]] = {}
    # By type: the start of such an item's description is sent if it matches this pattern.
    descriptions: dict[str, str] = {}
    description_path: str = ""
    description_length: int = MAX_DESCRIPTION
