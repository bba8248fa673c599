"""Any mix of play and mishap, through the real server, ends with sheets, server and replay in agreement."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from types import SimpleNamespace

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from fistful.dice import SeededDice
from fistful.rules import variants
from fistful.store.browsers import fingerprint, new_browser
from fistful.store.log import Log
from fistful.store.worlds import WorldRecord
from fistful.table.replay import replay
from fistful.web.config import Config
from fistful.web.server import running
from tests.support.client import Clients, until
from tests.support.scribe import Scribe, Sheets

MAX_HP = 20
STATS = {"hp": MAX_HP, "move": 3, "prowess": 3, "attacks": [{"name": "Axe", "damage": "2d6", "to_hit": 6}]}
SECRET = "s" * 32
NAMES = ("bob", "orc", "elf")

creatures = st.sampled_from(NAMES)
picks = st.integers(0, 100)


class Creature:
    """The model: everything that has happened to its hit points, played from the start each time."""

    def __init__(self, name):
        self.name, self.scenes = name, 0
        # In order: ("hit", event), or a number that was typed, as ("hp", 7) or ("temp", 4).
        self.history, self.amounts, self.exports = [], {}, []

    @property
    def id(self):
        return f"scene{self.scenes}.{self.name}"

    def hit(self, event, amount):
        """A hit that had no effect so far takes its place in the order only now."""
        if amount and ("hit", event) not in self.history:
            self.history.append(("hit", event))
        self.amounts[event] = amount

    def forget(self, event):
        del self.amounts[event]
        self.history = [entry for entry in self.history if entry != ("hit", event)]

    def health(self):
        now = {"hp": MAX_HP, "temp": 0}
        for kind, value in self.history:
            if kind != "hit":
                now[kind] = value
            elif (amount := self.amounts[value]) > 0:
                now["hp"] = min(now["hp"] + amount, MAX_HP)
            else:
                absorbed = min(now["temp"], -amount)
                now = {"hp": max(now["hp"] + amount + absorbed, 0), "temp": now["temp"] - absorbed}
        return now

    def adopt(self, sheet):
        """A sheet that agrees with the server fixes nothing."""
        now = self.health()
        if (sheet["hp"], sheet["temp"]) != (now["hp"], now["temp"]):
            self.history += [("hp", sheet["hp"])] + [("temp", sheet["temp"])] * (sheet["temp"] != now["temp"])


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        self.run = self.runner.run
        self.sheets = Sheets()
        self.creatures = {name: Creature(name) for name in NAMES}
        # By event: who made each strike.
        self.attackers = {}
        self.unreported, self.cards, self.posted, self.heard, self.volunteers = {}, [], [], [], []

    @initialize(seed=picks)
    def open_the_table(self, seed):
        self.run(self._open(seed))

    async def _open(self, seed):
        folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.database, port = await self.stack.enter_async_context(running(Config(folder, port=0), SeededDice(seed)))
        browsers = [new_browser("w", user, fingerprint(SECRET), gm=user == "gm") for user in ("gm", "ann")]
        self.database.write([WorldRecord("w", "Evening").save_sql(), *(browser.save_sql() for browser in browsers)])
        self.clients = await self.stack.enter_async_context(Clients())
        self.server = SimpleNamespace(url=f"http://127.0.0.1:{port}")
        self.gm, self.ann = await self._connect("gm"), await self._connect("ann", since=0)
        for name, creature in self.creatures.items():
            self.sheets.add(creature.id, MAX_HP, stats=STATS | {"name": name}, family=name)
        await self._new_scribe()

    async def _connect(self, user, **options):
        return await self.clients.connect(
            self.server, {"protocol": 1, "world": "w", "user": user, "secret": SECRET}, **options
        )

    async def _new_scribe(self):
        scribe = Scribe(await self._connect("gm"), self.sheets)
        scribe.posts = self.posted
        self.volunteers.append(scribe.client)
        for ack in await scribe.take_over():
            self._note(ack)
        for name in list(self.unreported):
            self._sheet_won(name)

    def _note(self, ack):
        if ack and "card" in ack:
            self.cards += [card["id"] for card in (ack["card"], *ack.get("revised", ()))]
        return ack

    def _do(self, type, **fields):
        return self._note(self.run(self.gm.do(type, **fields)))

    def _sheet_won(self, name):
        """Typing the number that the server last saw on the sheet is no edit that anyone could notice."""
        creature = self.creatures[name]
        if self.sheets.values[creature.id]["hp"] != self.unreported.pop(name):
            creature.adopt(self.sheets.values[creature.id])

    def _settled(self, who):
        """The creature, once its sheet has caught up."""
        self.run(self.sheets.settle())
        return self.creatures[who]

    def _pick_hit(self, who, pick):
        events = list(self.creatures[who].amounts)
        return events[pick % len(events)] if events else None

    @rule(who=creatures)
    def attack(self, who):
        attacker = self.creatures[NAMES[NAMES.index(who) - 1]]
        ack = self._note(self.run(self.gm.attack(attacker.id, self.creatures[who].id)))
        self.attackers[ack["seq"]] = attacker.name
        self.creatures[who].hit(ack["seq"], -ack["strikes"][0]["damage"])

    @rule(who=creatures, amount=st.integers(1, 12))
    def heal(self, who, amount):
        self.creatures[who].hit(self._do("adjust", combatant=self.creatures[who].id, hp=amount)["seq"], amount)

    @rule(who=creatures, pick=picks)
    def undo(self, who, pick):
        if event := self._pick_hit(who, pick):
            self._do("undo", event=event)
            self.creatures[who].forget(event)

    @rule(who=creatures, pick=picks, damage=st.sampled_from(["half", "double", 0, 3, 9]))
    def change_the_amount(self, who, pick, damage):
        if event := self._pick_hit(who, pick):
            old = abs(self.creatures[who].amounts[event])
            new = {"half": old // 2, "double": old * 2}.get(damage, damage)
            self._do("set_damage", event=event, damage=damage)
            self.creatures[who].hit(event, -new if event in self.attackers else new)

    @rule(who=creatures, pick=picks)
    def retarget(self, who, pick):
        if (event := self._pick_hit(who, pick)) in self.attackers:
            (other,) = (it for name, it in self.creatures.items() if name not in (who, self.attackers[event]))
            ack = self._do("retarget", event=event, target=other.id)
            self.creatures[who].forget(event)
            other.hit(event, -ack["strikes"][0]["damage"])

    @rule(who=creatures, hp=st.integers(0, MAX_HP))
    def edit_by_hand(self, who, hp):
        combatant = self.creatures[who].id
        self.unreported.setdefault(who, self.sheets.values[combatant]["hp"])
        self._note(self.run(self.sheets.change(combatant, hp=hp)))
        if self.sheets.scribe:
            self._sheet_won(who)

    @precondition(lambda self: self.sheets.scribe)
    @rule(who=creatures, temp=st.integers(0, 8))
    def type_temporary_hit_points(self, who, temp):
        creature = self._settled(who)
        if temp != creature.health()["temp"]:
            assert "card" not in self.run(self.sheets.change(creature.id, temp=temp))
            creature.history.append(("temp", temp))

    @precondition(lambda self: self.sheets.scribe)
    @rule(who=creatures, pick=picks)
    def export_and_import_an_earlier_export(self, who, pick):
        creature = self._settled(who)
        now = self.sheets.values[creature.id]
        creature.exports.append(now)
        old = creature.exports[pick % len(creature.exports)]
        assert "card" not in self.run(self.sheets.change(creature.id, **old))
        if old["hp"] != now["hp"]:
            creature.adopt(old)
        elif old["temp"] != now["temp"]:
            creature.history.append(("temp", old["temp"]))

    @precondition(lambda self: self.sheets.scribe)
    @rule(who=creatures)
    def move_to_another_scene(self, who):
        creature = self._settled(who)
        old = creature.id
        creature.scenes += 1
        self.sheets.values[creature.id] = self.sheets.values.pop(old)
        self.sheets.fields[creature.id] = self.sheets.fields.pop(old)
        self.run(self.sheets.scribe.put(creature.id))
        self._do("remove_combatant", combatant=old, moved_to=creature.id)

    @rule(variant=st.sampled_from([variant.id for variant in variants()]))
    def switch_variant(self, variant):
        self._note(self.run(self.gm.do("set_rule", variant=variant)))

    @precondition(lambda self: self.sheets.scribe)
    @rule()
    def scribe_works(self):
        self.run(self.sheets.scribe.work())

    @precondition(lambda self: self.sheets.in_flight)
    @rule(pick=picks)
    def a_write_lands(self, pick):
        place = pick % len(self.sheets.in_flight)
        # An edit that no scribe saw before a write covered it is gone from Foundry too.
        self.unreported.pop(self.sheets.in_flight[place]["combatant"].partition(".")[2], None)
        self._note(self.run(self.sheets.land(place)))

    @rule()
    def change_scribe(self):
        self.run(self._new_scribe())

    @precondition(lambda self: self.sheets.scribe)
    @rule()
    def every_scribe_leaves(self):
        self.gm.messages.clear()
        while self.volunteers:
            self.run(self.volunteers.pop(0).close())
        self.run(until(lambda: ("scribe", {"term": None}) in self.gm.messages))
        self.sheets.scribe = None

    @rule()
    def player_reconnects(self):
        self.run(self.ann.close())
        self.heard += [event["seq"] for event in self.ann.events]
        self.ann = self.run(self._connect("ann", since=max(self.heard, default=0)))

    @invariant()
    def the_server_has_what_the_model_has(self):
        combatants = self.run(self.gm.query("state"))["combatants"]
        for creature in self.creatures.values():
            assert {key: combatants[creature.id][key] for key in ("hp", "temp")} == creature.health()

    def teardown(self):
        try:
            if hasattr(self, "gm"):
                self._everything_agrees()
        finally:
            self.run(self.stack.aclose())
            self.runner.close()

    def _everything_agrees(self):
        self.run(self._new_scribe())
        self.run(self.sheets.settle())
        self.the_server_has_what_the_model_has()
        log = Log(self.database, "w")
        events, world = list(log.events()), log.open()
        for name, sheet in self.sheets.values.items():
            assert sheet["hp"] == self.run(self.gm.hp(name)) == world.combatants[name].health.hp
            assert sheet["temp"] == world.combatants[name].health.temp
        assert replay(events) is None
        assert [post["id"] for post in self.posted] == self.cards
        self.run(until(lambda: len(self.heard) + len(self.ann.events) >= world.seq))
        assert self.heard + [event["seq"] for event in self.ann.events] == list(range(1, world.seq + 1))


TestEvening = Evening.TestCase
# Shrinking would start thousands of servers.
TestEvening.settings = settings(
    max_examples=settings().max_examples // 3,
    stateful_step_count=50,
    phases=[Phase.generate],
    report_multiple_bugs=False,
)
