"""Other people's actors, from the folder that FISTFUL_ACTORS names, through the module's own trimming."""

import os
from pathlib import Path

import pytest

from fistful.rules import variants
from fistful.sheets import read_creature
from tests.browser.game import api, eventually


@pytest.mark.skipif("FISTFUL_ACTORS" not in os.environ, reason="FISTFUL_ACTORS is not set")
@pytest.mark.parametrize(("system", "champion"), [("ose", "bob"), ("dnd5e", "fighter")])
def test_every_real_actor_arrives_whole_and_is_struck_under_every_variant(new_game, system, champion):
    game = new_game(system=system)
    folder = Path(os.environ["FISTFUL_ACTORS"]) / system
    files = sorted(file for file in folder.glob("*.json") if file.name != "expected.json")
    tokens = [game.foundry.add_token(game.foundry.add_actor(file)) for file in files]
    attacker = game.token(champion, owner=game.ann)
    gm = game.paired_gm()
    eventually(lambda: len(game.state().combatants), len(files) + 1)
    for file, token in zip(files, tokens, strict=True):
        sent, exported = game.combatant(token).figure.stats, read_creature(file.read_bytes(), file.name).reading.stats
        assert (sent.armor, sent.dex, [each.name for each in sent.attacks]) == (
            exported.armor,
            exported.dex,
            [each.name for each in exported.attacks],
        )

    strikes = [{"attacker": attacker.actor.uuid, "target": token.uuid} for token in tokens]
    for variant in variants():
        api(gm, "command", "set_rule", {"variant": variant.id})
        assert len(api(gm, "command", "attack", {"strikes": strikes})["strikes"]) == len(tokens) > 0
    for token in tokens:
        game.hp_becomes(token, game.combatant(token).health.hp)
