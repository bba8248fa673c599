"""Plays an evening through the real server and prints its recording.

    python -m tests.recordings.record wilder > tests/recordings/another-evening.jsonl

Recordings that were released stay as they are: they prove that old ones still replay.
"""

import asyncio
import json
import random
import sys
import tempfile
from pathlib import Path

from tests.support.client import Clients
from tests.support.scribe import Scribe, Sheets
from tests.support.server import Server

ACTORS = Path(__file__).parents[1] / "actors" / "ose"
PARTY = {"bob": "ann", "thief": "ben"}
ENCOUNTERS = {
    "Gatehouse": ["goblin"] * 4,
    "Stables": ["goblin", "goblin", "horse"],
    "Bridge": ["troll"],
    "Great hall": ["goblin"] * 6,
}
COVER = [{"label": "cover", "defense": 2}]


class Evening:
    def __init__(self, table):
        self.table, self.gm = table, table.gm
        self.sheets = Sheets()
        self.choose = random.Random(1)

    async def enter(self, combatant, kind, **fields):
        actor = json.loads((ACTORS / f"{kind}.json").read_text(encoding="utf-8"))
        self.sheets.add(combatant, actor["system"]["hp"]["max"], actor=actor, **fields)
        await self.sheets.scribe.put(combatant)

    async def play(self, rules):
        for combatant in ("bob", "goblin"):
            await self.gm.do("remove_combatant", combatant=combatant)
        await Scribe(self.gm, self.sheets).take_over()
        for kind, owner in PARTY.items():
            await self.enter(kind, kind, owners=[owner])
        await self.table.ben.do("set_two_weapons", combatant="thief", two_weapons=True)
        await self.gm.do("set_overrides", combatant="bob", overrides={"attacks": {"Sword": {"to_hit": 2}}})
        for number, (place, kinds) in enumerate(list(ENCOUNTERS.items()) * 2):
            await self.gm.do("set_rule", **rules[number % len(rules)])
            await self.gm.do("set_settings", settings={"confirm_damage": number == 1})
            foes = [f"{kind}-{number}-{each}" for each, kind in enumerate(kinds)]
            for foe, kind in zip(foes, kinds, strict=True):
                await self.enter(foe, kind, family=kind, hidden=foe == foes[0])
            await self.fight(f"{place}-{number}", place, foes)
            for member in PARTY:
                await self.gm.do("adjust", combatant=member, healing="2d4+2", reason="Potion")
                # A rest, typed in before the potion has reached the sheet.
                await self.answer(
                    await self.sheets.change(member, hp=self.sheets.fields[member]["actor"]["system"]["hp"]["max"])
                )
            await self.sheets.settle()

    async def fight(self, encounter, place, foes):
        for round in range(1, 9):
            await self.gm.do("set_round", encounter=encounter, round=round, name=place)
            party, standing = self.standing(PARTY), self.standing(foes)
            if not (party and standing):
                break
            strikes = [
                {"attacker": foe, "target": party[n % len(party)], "routine": True} for n, foe in enumerate(standing)
            ]
            await self.answer(await self.gm.do("attack", strikes=strikes), party)
            if round == 1:
                self.sheets.fields[foes[0]]["hidden"] = False
                await self.sheets.scribe.put(foes[0])
            for member in self.standing(PARTY):
                strike = {"attacker": member, "target": standing[0], "modifiers": self.choose.choice([[], [], COVER])}
                visibility = self.choose.choice(["public"] * 6 + ["gm", "blind"])
                await getattr(self.table, PARTY[member]).do("attack", strikes=[strike], visibility=visibility)
                seq = (await self.gm.query("state"))["seq"]
                await self.answer(await self.gm.query("card", event=seq), standing)
        await self.gm.do("end_encounter")

    async def answer(self, ack, others=()):
        """The GM's part in a card: now and then a correction, and a yes to whatever waits."""
        if card := ack.get("card"):
            mishap = self.choose.choice([None] * 8 + ["undo", "set_damage", "retarget"]) if others else None
            fields = {"set_damage": {"damage": "half"}, "retarget": {"target": others and others[-1]}}.get(mishap, {})
            # Some are refused, such as a retarget with nobody else left, and leave no trace.
            if mishap:
                await self.gm.command(mishap, event=card["event"], strike=0, **fields)
            await self.gm.command("confirm", event=card["event"])
        await self.sheets.settle()

    def standing(self, combatants):
        return [each for each in combatants if self.sheets.values[each]["hp"] > 0]


RULES = {
    "wilder": [
        {"variant": "wilder"},
        {"variant": "wilder", "options": {"ties": "reroll"}, "name": "No ties"},
        {"variant": "wilder", "options": {"pool": "plus_three"}},
    ],
    "d20": [
        *({"variant": each} for each in ("movement", "sized", "agility", "comparison", "tactical", "classic")),
        {"variant": "movement", "options": {"armor": "per_hit", "max_to_hit": 3}, "name": "Soak once"},
    ],
}


async def record(family):
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        async with Clients() as clients:
            table = await clients.table(server)
            await Evening(table).play(RULES[family])
        return server.export(table.world).read_bytes()


if __name__ == "__main__":
    sys.stdout.buffer.write(asyncio.run(record(sys.argv[1])))
