"""The guide to adding a variant. test_every_variant.py runs the harness on its variant too."""

import re
from pathlib import Path

from tests.support.server import Server

HERE = Path(__file__).parent


def test_the_guide_shows_the_file_that_is_tested():
    guide = (HERE.parents[1] / "docs" / "adding-a-variant.md").read_text(encoding="utf-8")
    assert re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1] == (HERE / "coin_variant.py").read_text("utf-8")


async def test_a_new_variant_plays_through_the_server_with_no_change_to_it(tmp_path, clients):
    with Server(tmp_path, script=HERE / "coin_server.py") as server:
        table = await clients.table(server)
        offered = {variant["id"]: variant for variant in (await table.gm.query("setup"))["variants"]}
        assert offered["coin"]["options"]["stake"]["label"] == "Stake"
        refused = await table.gm.command("set_rule", variant="coin", options={"stake": 21})
        assert "from 1 to 20" in refused["error"]["message"]
        await table.gm.do("set_rule", variant="coin", options={"stake": 7})

        server.load_dice(1, 2)
        tails, heads = await table.ann.attack("bob", "goblin"), await table.gm.attack("bob", "goblin")
        assert [ack["strikes"][0]["damage"] for ack in (tails, heads)] == [0, 7]
        assert "heads" in str(heads["card"])
        assert await table.gm.hp("goblin") == 3
