"""Naming a rule with add-ons, over real sockets."""

import pytest

BLESSED = 'name = "Blessed"\n\n[options]\nblessing = 1\n\n[adjust]\nattack = "@blessing"\n'
OWN_BASE = 'name = "Ours"\n\n[[outcome]]\nlabel = "Hit"\nwhen = "@total >= @defense"\n'


@pytest.mark.parametrize("base", [{"variant": "movement"}, {"variant": "wilder"}, {"file": OWN_BASE}])
async def test_add_ons_go_over_any_base_and_take_their_options_with_it(table, base):
    await table.gm.do("set_rule", **base, add_ons=[BLESSED], options={"blessing": 3})
    state = await table.ann.query("state")
    assert (state["title"].endswith(" + Blessed"), state["options"]["blessing"]) == (True, 3)


async def test_a_saved_file_may_be_as_long_as_all_of_its_add_ons(table):
    padding = ("# " + "-" * 98 + "\n") * 190
    add_ons = [f'name = "Step {n}"\n{padding}[adjust]\nattack = "1"\n' for n in range(20)]
    saved = (await table.gm.query("write_rule", variant="wilder", add_ons=add_ons))["toml"]
    await table.gm.do("set_rule", file=saved)
    assert (await table.gm.query("state"))["title"].endswith(" + 20 add-ons")


@pytest.mark.parametrize(
    ("fields", "start"),
    [
        (
            {"variant": "classic", "add_ons": [BLESSED.replace('"@blessing"', '"@curse"')]},
            'The add-on "Blessed", line 7',
        ),
        (
            {"variant": "classic", "add_ons": [BLESSED, 'name = "Odd"\n\n[[then]]\nlabel = "A"\nask = 3']},
            'The add-on "Odd", line 5',
        ),
        (
            {"variant": "classic", "add_ons": ['name = "Summary"\nsummary = "A"\nodd = 1']},
            'The add-on "Summary", line 3',
        ),
        ({"variant": "classic", "add_ons": [BLESSED, "[[then]]\nask = 3"]}, "Add-on 2"),
        ({"variant": "classic", "add_ons": [BLESSED + "\n" * 20_000]}, 'The add-on "Blessed" is too big'),
        ({"variant": "classic", "add_ons": ["no-such-thing"]}, 'There is no add-on "no-such-thing"'),
        ({"file": OWN_BASE.replace("@defense", "@fence"), "add_ons": [BLESSED]}, "The rule, line 5"),
    ],
)
async def test_a_refusal_names_the_file_and_the_line_and_the_rule_in_play_stays(table, fields, start):
    before = await table.gm.query("state")
    assert (await table.gm.command("set_rule", **fields))["error"]["message"].startswith(start)
    assert await table.gm.query("state") == before


async def test_players_are_told_what_is_in_force_and_never_a_file(table):
    await table.gm.do("set_rule", variant="classic", add_ons=[f"# For the lich.\n{BLESSED}"], options={"blessing": 3})
    setup = await table.ann.query("setup")
    assert [(it["name"], it["changes"]) for it in setup["parts"]] == [("Classic", []), ("Blessed", ["Blessing: 3"])]
    assert "lich" not in str(setup)
