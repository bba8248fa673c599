"""A world that is played through the table's own code, to make recordings with no server."""

from datetime import datetime

from msgspec.structs import replace

from fistful.dice import ScriptedDice, SeededDice
from fistful.lab.report.session import read_session
from fistful.rules.files import read_rule
from fistful.sheets import Reading, sample
from fistful.store.formats.ascii_json import ascii_line
from fistful.store.formats.recordings import header_line
from fistful.table import commands
from fistful.table.access import Viewer
from fistful.table.apply import apply
from fistful.table.context import Context
from fistful.table.decide import decide
from fistful.table.history import History
from fistful.table.state import World


def stats(name):
    return sample(name).reading.stats


def rule_of(text):
    return read_rule(text.encode(), "ours.toml")


def always(damage, more=""):
    """The file of a rule under which every swing hits."""
    return f'name = "Ours"\nroll = 0\n{more}\n[[outcome]]\nlabel = "Hit"\ndamage = "{damage}"\n'


def session_of(events):
    return read_session(History("Test world", events, lambda seq: events[seq - 1]))


class Game:
    def __init__(self, seed=0):
        self.world, self.events, self.minutes, self.dice = World(), [], 0, SeededDice(seed)

    def do(self, kind, *fields, user="gm", faces=None, **named):
        """The number of the event."""
        key, dice = str(len(self.events)), self.dice if faces is None else ScriptedDice(faces)
        sender, at = Viewer(user, gm=user == "gm"), int(self.minutes * 60_000)
        event = decide(
            Context(self.world, sender, dice, lambda seq: self.events[seq - 1], key, at), kind(key, *fields, **named)
        )
        self.events.append(event)
        self.world = apply(self.world, event)
        return event.seq

    def put(self, combatant, block=None, owner=None):
        reading = Reading(block or stats(combatant.rstrip("0123456789")))
        return self.do(commands.PutCombatant, combatant, reading, owners=(owner,) if owner else ())

    def attack(self, attacker, target, *faces, user="gm", **order):
        strike = commands.StrikeOrder(attacker, target, **order)
        return self.do(commands.MakeAttack, (strike,), user=user, faces=faces or None)

    def play(self, text):
        return self.do(commands.SetRule, rule_of(text).whole())

    def session(self):
        return session_of(self.events)

    def recording(self):
        header = header_line("0123456789ab", "Test world", len(self.events))
        return header + b"".join(map(ascii_line, self.events))


def evening():
    """Two tracked encounters under `movement`, the second against a horse that nobody can hit."""
    game = Game()
    game.do(commands.SetRoster, {"ann": "Ann", "ben": "Ben"})
    party = {"bob": "ann", "thief": "ben"}
    for name, foes in (("Ambush", ["goblin1", "goblin2", "monster"]), ("Stables", ["horse", "ogre"])):
        for combatant in (*party, *foes):
            game.put(combatant, owner=party.get(combatant))
        for round_ in range(1, 9):
            game.do(commands.SetRound, name, round_, name)
            for hero, user in party.items():
                game.do(commands.Adjust, (commands.TokenRef(hero),), hp=20)
                game.attack(hero, foes[round_ % len(foes)], user=user)
            for foe in foes:
                game.attack(foe, "bob" if round_ % 3 else "thief")
            game.minutes += 3
        game.do(commands.EndEncounter)
    return game


def under_files():
    """One strike for 3 under a GM's file, and one for 5 after it was edited."""
    game = Game()
    game.put("bob", owner="ann")
    game.put("ogre")
    for damage in (3, 5):
        game.play(always(damage))
        game.attack("bob", "ogre")
    return game


def march(day, hour):
    return datetime(2026, 3, day, hour).timestamp() / 60


def campaign():
    """One strike on the 1st; two on the 8th, either side of midnight; four on the 15th, of which one is undone."""
    game = Game()
    game.minutes = march(1, 20)
    game.do(commands.SetRoster, {"ann": "Zoë 🎲"})
    game.put("bob", replace(stats("bob"), hp=500), owner="ann")
    for foe in ("goblin", "ogre"):
        game.put(foe, replace(stats(foe), hp=500), owner="gm")
    old = game.attack("bob", "goblin", 20, 8, user="ann")
    game.minutes = march(8, 23)
    game.do(commands.SetRound, "bridge", 1, "Bridge")
    game.attack("bob", "goblin", 20, 7, user="ann")
    game.minutes = march(9, 1)
    game.attack("bob", "goblin", 20, 6, user="ann")
    game.minutes = march(15, 20)
    last = [game.attack("bob", "goblin", 20, 5, user="ann") for _ in range(4)]
    game.do(commands.Retarget, old, "ogre")
    game.put("goblin", replace(stats("goblin"), hp=400))
    game.minutes = march(16, 9)
    game.do(commands.Undo, last[0])
    return game
