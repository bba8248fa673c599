"""A map as it has been read, and the profile that follows from it."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from fistful.sheets.maps.layouts import Layout, Section
from fistful.sheets.maps.paths import Path, plain_path, to_send
from fistful.sheets.systems import dnd5e, ose, worldbuilding
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.actor_draft import ActorDraft
from fistful.sheets.systems.profiles import Profile, SuitedRule


class Supplement(Protocol):
    """Python, for what a map cannot say. It has its turn once the map's own stats are in the draft."""

    # Only what it needs besides the map's.
    PROFILE: Profile

    def read(self, draft: ActorDraft, actor: ActorData) -> None: ...


_SUPPLEMENTS: dict[str, Supplement] = {"ose": ose, "dnd5e": dnd5e, "worldbuilding": worldbuilding}


class SystemMap(Struct, frozen=True, dict=True):
    """`base` is the id of the bundled map that this is, or starts from, and `own` says that it is a GM's file.

    An actor has its shape if it has all the keys of one of the `shapes`. `newest` is the first number of the newest
    version of the system that it knows.
    """

    name: str
    hp_path: Path
    sections: tuple[Section, ...] = ()
    base: str = ""
    own: bool = False
    suited_rules: tuple[SuitedRule, ...] = ()
    shapes: tuple[tuple[Path, ...], ...] = ()
    newest: int | None = None

    @property
    def supplement(self) -> Supplement | None:
        return _SUPPLEMENTS.get(self.base)

    @cached_property
    def max_path(self) -> Path | None:
        """Where the maximum is, unless a line says otherwise."""
        keys = self.hp_path.keys
        return plain_path(keys.removesuffix("value") + "max") if keys.endswith(".value") else None

    @cached_property
    def layout(self) -> Callable[[tuple[int, ...]], Layout]:
        """Of the sections with these numbers."""
        sections = self.sections
        return lru_cache(maxsize=16)(lambda numbers: Layout(sections[it] for it in numbers))

    @cached_property
    def actor_types(self) -> list[str] | None:
        """Those that it has a section for, or None if it has lines for any actor."""
        if self.base or any(it.lines and not it.types for it in self.sections):
            return None
        return [each for it in self.sections for each in it.types]

    def recognizes(self, actor: ActorData) -> bool:
        return any(all(actor.has(path.parts) for path in shape) for shape in self.shapes)

    @cached_property
    def profile(self) -> Profile:
        more = self.supplement.PROFILE if self.supplement else Profile()
        lines = [it for section in self.sections for it in (*section.lines.values(), section.when) if it]
        paths = {path for line in lines for path in line.paths} | {self.hp_path, self.max_path or self.hp_path}
        types = {it for line in lines for it in line.item_types}
        types.update(it for section in self.sections for kind in section.weapons.values() for it in kind)
        types.update(it for section in self.sections for it in section.implied)

        def sent(of_item: bool, side: str, *always: str) -> tuple[str, ...]:
            keys = {it.keys for it in paths if it.of_item == of_item and it.side in (side, None)}
            # Of the rest, the live ones are Foundry's own objects.
            roots = ("system.", "flags.", "hasPlayerOwner", "isToken") if side == "live" else ("",)
            return to_send([*always, *sorted(it for it in keys if it.startswith(roots) and it[:9] != "settings.")])

        return replace(
            more,
            known=bool(lines or self.base),
            hp_path=self.hp_path.keys,
            hp_stored=self.hp_path.side == "stored",
            suited_rules=self.suited_rules,
            stored=sent(False, "stored", "name", "type", *more.stored),
            live=sent(False, "live", *more.live),
            item_types=tuple(sorted({*types, *more.item_types})),
            item_stored=sent(True, "stored", "_id", "name", "type", *more.item_stored),
            item_live=sent(True, "live", *more.item_live),
            settings=tuple(sorted({*more.settings, *(it.parts[1] for it in paths if it.parts[0] == "settings")})),
        )
