"""Takes the README's picture again: python -m tests.browser.picture"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.foundry import Chromium, Foundry
from tests.browser.game import Game, api, cards
from tests.support.server import Server

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "table.png"


def take(game):
    bob, thief = game.token("bob", owner=game.ann, x=130, y=330), game.token("thief", owner=game.ann, x=130, y=470)
    beast = game.token("goblin", name="Owlbear", hp=22, x=130, y=610)
    beast.actor.item("Spear").update({"name": "Bite", "system.damage": "3d6"})
    gm = game.paired_gm()
    gm.page.set_viewport_size({"width": 1366, "height": 830})
    game.attack(gm, beast, bob, 9, 5, 2, 6)
    api(gm, "command", "set_rule", {"variant": "wilder"})
    game.aim(gm, thief, beast, 6, 4, 1, 5)
    api(gm, "attack", {"weapon": "Short sword"})
    expect(cards(gm)).to_have_count(3)
    game.settings(gm)
    # Until the floating numbers have faded.
    gm.page.wait_for_timeout(3000)
    gm.page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        Chromium() as chromium,
        Foundry(chromium) as foundry,
    ):
        take(Game(foundry, server))
