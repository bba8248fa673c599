"""An audit of a GM's own actors. The module carries them from one query to the next, so the world keeps none."""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.lab.audit.bestiary import Skipped, gather, lost_weapons, steady
from fistful.lab.audit.search import audit
from fistful.lab.present.audit import audit_csv, audit_document, repairs
from fistful.lab.progress import Progress
from fistful.protocol import queries
from fistful.protocol.audits import ActorSheet, AuditWriteUp, ReadCreatures
from fistful.protocol.rules import ChosenRule
from fistful.rules import Rule, StatBlock
from fistful.rules.stats import MAX_NAME
from fistful.sheets import read_actor, read_stats
from fistful.table.overrides import layers, overridden
from fistful.table.state import Figure, World


def read_sheets(world: World, query: queries.ReadBestiary) -> ReadCreatures:
    read = ReadCreatures([], [])
    for sheet in query.sheets:
        try:
            figure = _figure(world, sheet, query.system)
        except Refusal as refusal:
            read.unread.append(Skipped(str(sheet.actor.get("name") or "An actor")[:MAX_NAME], refusal.message))
            continue
        if figure.left_out:
            read.unread.append(Skipped(figure.stats.name, "It is left out of Fistful. Change that in its stats."))
        else:
            read.creatures.append(_essentials(figure.stats))
            read.unread.extend(lost_weapons(figure.reading))
    return read


def _figure(world: World, sheet: ActorSheet, system: str) -> Figure:
    figure = Figure(read_actor(sheet.actor, system, world.settings.hp_path, world.map).reading)
    return overridden(figure, layers(world.overrides, sheet.id, figure))


def _essentials(stats: StatBlock) -> dict[str, Any]:
    """Only the attacks that an audit makes or names, and no prose, so that a whole compendium fits in one message."""
    usual = steady(stats)
    # The first in melee is the one that strikes back.
    made = [
        *(usual.routine() if usual.attacks else ()),
        *[it for it in usual.attacks if not (it.ranged or it.on_save)][:1],
    ]
    kept = [it for it in stats.attacks if it in made or it.offhand or it not in usual.attacks]
    attacks = tuple(replace(it, rider=None, item=None, activity=None) for it in kept)
    fields: dict[str, Any] = to_builtins(replace(stats, attacks=attacks))
    return fields


def write_up(progress: Progress, rule: Rule, query: queries.GetAudit) -> AuditWriteUp:
    entries, unread = [], list(query.unread)
    for number, typed in enumerate(query.creatures, 1):
        try:
            reading = read_stats(typed)
        except Refusal as refusal:
            unread.append(Skipped(str(typed.get("name") or f"Creature {number}")[:MAX_NAME], refusal.message))
        else:
            entries.append(("", reading.stats))
            unread += lost_weapons(reading)
    hero = None if query.hero is None else read_stats(query.hero).stats
    made = audit(rule.checked(), gather(entries, unread), hero, progress=progress)
    # The answer names the rule as the world's cards do.
    made = replace(made, given=replace(made.given, rule=replace(made.given.rule, name=rule.title)))
    return AuditWriteUp(audit_document(made), audit_csv(made), ChosenRule.of(rule, rule.all_options()), repairs(made))
