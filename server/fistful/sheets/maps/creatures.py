"""Reading an actor by a map. What cannot be read costs only its own stat or weapon, and leaves a note."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from fistful.dice import Formula
from fistful.errors import ErrorCode, Refusal
from fistful.rules.stats import HUMAN_MOVE, MAX_NAME, Armor
from fistful.sheets.maps.formulas import checked, dice_of
from fistful.sheets.maps.layouts import Block, Stat, whole
from fistful.sheets.maps.misses import Miss, is_empty_field, misses, near_misses
from fistful.sheets.maps.scope import OutOfSteps, Scope, Work
from fistful.sheets.maps.system_map import SystemMap
from fistful.sheets.maps.values import holds, text_of
from fistful.sheets.reading import Caveat, Creature
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.actor_draft import MAX_WEAPONS, ActorDraft, Weapon
from fistful.sheets.systems.pool_estimates import HP_PER_HIT_DIE, estimate_pools
from fistful.words import is_blank, shown, squashed

_PLAYER_TYPES = ("character", "player", "pc", "hero")
_ARMOR_BY_AC: tuple[tuple[int, Armor], ...] = ((17, "plate"), (16, "platemail"), (14, "chain"), (12, "leather"))
_NO_ITEM = ActorData({"name": "Attack"})
_STEPS_FOR_A_WEAPON = 50
_HP, _SKILL, _HIT_DICE = (Stat(key, "", key, whole) for key in ("hp", "skill", "hit_dice"))


class MappedActor:
    """With `explains`, a bundled line that finds nothing is a miss too. Otherwise only a GM's own is."""

    def __init__(self, system_map: SystemMap, actor: ActorData, *, explains: bool = False) -> None:
        self._map, self._actor, self._explains = system_map, actor, explains
        self._work = Work(actor)
        self._scope = Scope(self._work)
        self._notes: list[str] = []
        self._blank: set[str] = set()
        self.misses: list[Miss] = []

    def creature(self) -> Creature:
        try:
            return self._read()
        except OutOfSteps:
            cause = f"The map takes too long over {self._actor.name('this actor')}"
            raise Refusal(ErrorCode.OVER_LIMIT, f"{cause}. Remove some of its items, or simplify the map.") from None

    def _read(self) -> Creature:
        scope, layout = self._scope, self._map.layout(tuple(self.sections()))
        self._work.lines = layout.lines
        draft = self._with_hit_points()
        draft.character = self._test("character", scope, self._actor.text("type").lower() in _PLAYER_TYPES)
        skill, hit_dice = (self._stat(it, scope, self._notes)[0] for it in (_SKILL, _HIT_DICE))
        stats = self._stats(layout.creature, scope, self._notes, draft.estimated)
        _lay_over(draft, stats, skill, hit_dice)
        for text in filter(None, (self._text(key, scope) for key in layout.struck)):
            draft.leave_out(Caveat(text, when="struck"))
        if supplement := self._map.supplement:
            supplement.read(draft, self._actor)
            # A line that a GM adds must count.
            _lay_over(draft, stats, skill, hit_dice)
        self._fill_blanks(draft)
        if weapons := [weapon for block in layout.attacks for weapon in self._attacks(draft, block)]:
            draft.arm(weapons)
            self._say_if_more_attacks(draft, weapons)
        for things in filter(None, (self._plain(key, scope) for key in layout.not_counted)):
            draft.not_counted += things if isinstance(things, list) else [text_of(things)]
        draft.note(*self._notes, *self._explained())
        estimate_pools(
            draft,
            skill=next((it.get("to_hit", 0) for it in draft.attacks), 0) if draft.skill is None else draft.skill,
            hit_dice=draft.stats["hp"] / HP_PER_HIT_DIE if draft.hit_dice is None else draft.hit_dice,
        )
        return draft.creature(hp_capped=self._test("hp_capped", scope, True))

    def sections(self) -> Iterator[int]:
        actor_type = squashed(self._actor.get("type"))
        for number, section in enumerate(self._map.sections):
            if (not section.types or actor_type in section.types) and (
                section.when is None or holds(self._scope.quietly(section.when.get))
            ):
                yield number

    def _with_hit_points(self) -> ActorDraft:
        actor, path, max_path, temp_path = (
            self._actor,
            self._map.hp_path,
            self._map.max_path,
            self._map.profile.temp_path,
        )
        current, maximum, guessed = (actor.stored if path.side else actor).whole(path.keys), None, False
        if "hp" in self._work.lines:
            maximum, guessed = self._stat(_HP, self._scope, self._notes)
        elif max_path:
            maximum = actor.whole(max_path.keys)
        if current is None:
            self._must_be_blank(maximum)
        if guessed:
            maximum = max(maximum or 0, current or 0)
        draft = ActorDraft(actor, current=current, maximum=maximum, temp=actor.whole(temp_path) if temp_path else None)
        draft.estimated += ["hp"] * guessed
        return draft

    def _must_be_blank(self, maximum: int | None) -> None:
        """A number will be written there, so it must be a place for one. A bundled path is known to be."""
        actor, path = self._actor, self._map.hp_path
        held, trusted = actor.at(path.parts, path.side), maximum is not None and not self._map.own
        if (is_blank(held) and is_empty_field(path, actor)) or trusted:
            return
        self.misses.append(miss := Miss("hp_path", None, path.text, near_misses(path, actor)))
        there = "" if is_blank(held) or isinstance(held, dict) else f", only {shown(held)}"
        fix = f"Use {miss.near[0]} as the path, if they are there" if miss.near else "Type them, or correct the path"
        cause = f"{actor.name('This actor')} has no hit points at {path.keys}{there}"
        raise Refusal(ErrorCode.NO_HIT_POINTS, f"{cause}. {fix}.")

    def _fill_blanks(self, draft: ActorDraft) -> None:
        stats, lines = draft.stats, self._work.lines
        if not self._map.profile.known:
            draft.note(
                "Only the name and hit points are read. For the rest, open Game system map in Fistful's settings, "
                "or type it in the stat editor."
            )
            return
        if (types := self._map.actor_types) is not None and squashed(self._actor.get("type")) not in types:
            unmapped = "The map has nothing yet for this type of actor, so only its hit points are read."
            draft.leave_out(Caveat(unmapped, when="struck"))
        if "move" not in stats:
            draft.estimate("move", HUMAN_MOVE, f'The sheet gives no speed, so it moves {HUMAN_MOVE}" like a human.')
        if "dex" not in stats:
            draft.estimate("dex", 0, "The sheet gives no Dexterity, so it counts as average.")
        if "ac" in lines and "ac" not in stats and "armor" in stats:
            draft.estimated.append("ac")
            draft.note("The sheet gives no armor class, so it follows from armor and Dexterity.")
        elif "ac" in lines and "ac" not in stats:
            draft.estimate("armor", "none", "The sheet gives no armor class, so it counts as unarmored.")
        elif "ac" in lines and "armor" not in stats:
            armor = next((armor for least, armor in _ARMOR_BY_AC if stats["ac"] >= least), "none")
            draft.estimate("armor", armor, "For rules in which armor softens damage, it follows from the armor class.")

    def _say_if_more_attacks(self, draft: ActorDraft, weapons: list[Weapon]) -> None:
        """Few sheets say which of a monster's attacks are made together, as claw, claw, bite."""
        aimed = [it for it in weapons if not (it.harmless or it.by_save or it.second_use)]
        is_unsure = not draft.character and len(aimed) > 1 and not any("routine" in it.stats for it in aimed)
        if self._test("more_attacks", self._scope, is_unsure):
            draft.note("It may make more attacks in a turn than are read. If so, set Swings and Routine in its stats.")
            draft.not_counted.append("any further attacks")

    def _attacks(self, draft: ActorDraft, block: Block) -> Iterator[Weapon]:
        prefix, work = block.prefix, self._work
        items = [it for each in block.item_types for it in work.items(each)] if block.item_types else [_NO_ITEM]
        work.spend(len(items))
        armed = [(it, scope) for it in items if self._test(f"{prefix}where", scope := Scope(work, it), True)]
        for item, scope in armed[: MAX_WEAPONS + 1]:
            name = (self._text(f"{prefix}name", scope) or item.name("Weapon"))[:MAX_NAME].rstrip()
            read = draft.read_weapon(item, name, partial(self._weapon, block, scope))
            yield from read
            if read and self._test(f"{prefix}thrown", scope, False):
                throwing = partial(self._weapon, block, Scope(work, item, thrown=True))
                for weapon in draft.read_weapon(item, f"{name[: MAX_NAME - 20]} (thrown)", throwing):
                    weapon.stats["activity"], weapon.second_use = "thrown", True
                    yield weapon

    def _weapon(self, block: Block, scope: Scope, _item: ActorData) -> Weapon:
        """What a strike with it would leave out is a caveat, which its cards repeat."""
        caveats: list[str] = []
        estimated: list[str] = []
        self._work.spend(_STEPS_FOR_A_WEAPON)
        damage, bonus = (self._dice(block.prefix, key, scope, caveats, estimated) for key in ("damage", "to_hit"))
        stats = self._stats(block, scope, caveats, estimated)
        if bonus is not None:
            stats["to_hit"] = bonus.number
            stats |= {"to_hit_dice": str(checked(Formula(bonus.terms)))} if bonus.terms else {}
        elif f"{block.prefix}to_hit" in self._work.lines:
            estimated.append("to_hit")
            caveats.append("The sheet gives no attack bonus, so it counts as 0.")
        by_save = stats.get("on_save") in ("half", "none")
        if not by_save:
            stats.pop("on_save", None)
        elif "save" not in stats:
            raise Refusal(ErrorCode.BAD_STATS, 'The map gives it "on_save" but no "save".')
        in_hand = self._test(f"{block.prefix}equipped", scope, False)
        fist = self._text(f"{block.prefix}notes.fist", scope) if f"{block.prefix}notes.fist" in block.notes else None
        said = [Caveat(it, when="fist") if it == fist else it for it in caveats]
        return Weapon(damage and checked(damage), stats, in_hand, caveats=said, estimated=estimated, by_save=by_save)

    def _stats(self, block: Block, scope: Scope, notes: list[str], estimated: list[str]) -> dict[str, Any]:
        stats: dict[str, Any] = {}
        for stat in block.stats:
            value, guessed = self._stat(stat, scope, notes)
            if value is not None:
                (stats.setdefault(stat.group, {}) if stat.group else stats)[stat.name] = value
            if guessed:
                estimated.append(stat.key.removeprefix(block.prefix))
        notes += [text for key in block.notes if (text := self._text(key, scope))]
        return stats

    def _dice(self, prefix: str, name: str, scope: Scope, notes: list[str], estimated: list[str]) -> Formula | None:
        """A refusal costs the whole weapon."""
        self._work.remarks.clear()
        if (value := scope.value(prefix + name)) is None:
            self._blank.add(prefix + name)
            return None
        formula = dice_of(value, scope)
        if self._work.remarks and self._take_remarks(notes):
            estimated.append(name)
        return formula

    def _stat(self, stat: Stat, scope: Scope, notes: list[str]) -> tuple[Any, bool]:
        """Its value, and whether that is a guess."""
        self._work.remarks.clear()
        try:
            if (value := scope.value(stat.key)) is None:
                self._blank.add(stat.key)
                return None, False
            return stat.convert(value), bool(self._work.remarks) and self._take_remarks(notes)
        except Refusal as refusal:
            notes.append(f"Its {stat.name.replace('_', ' ')} cannot be read, and is left out. {refusal.message}")
            return None, False

    def _take_remarks(self, notes: list[str]) -> bool:
        """Whether any of them was a guess."""
        notes += [it.note for it in self._work.remarks if it.note]
        return any(it.guess for it in self._work.remarks)

    def _text(self, key: str, scope: Scope) -> str | None:
        value = self._plain(key, scope)
        return None if value is None else text_of(value).strip()

    def _test(self, key: str, scope: Scope, otherwise: bool) -> bool:
        return holds(self._plain(key, scope)) if key in self._work.lines else otherwise

    def _plain(self, key: str, scope: Scope) -> object:
        try:
            return scope.value(key)
        except Refusal as refusal:
            self._notes.append(f"The map's line {key} cannot be worked out. {refusal.message}")
            return None

    def _explained(self) -> list[str]:
        if self._map.own:
            # The module leaves out an item's blank fields, so on a live actor they would pass for misses.
            sees_items = self._explains or self._actor.live.get("statuses") is None
            found = misses(self._work, self._blank, bundled_too=self._explains)
            self.misses += [it for it in found if sees_items or not it.path.startswith("item.")]
        return [str(it) for it in self.misses if it.line]


def _lay_over(draft: ActorDraft, stats: dict[str, Any], skill: int | None, hit_dice: int | None) -> None:
    """A line for one save or trait leaves the others."""
    draft.traits |= stats.get("traits", {})
    draft.stats |= stats | {"saves": draft.stats.get("saves", {}) | stats.get("saves", {})}
    draft.skill = draft.skill if skill is None else skill
    draft.hit_dice = draft.hit_dice if hit_dice is None else hit_dice
