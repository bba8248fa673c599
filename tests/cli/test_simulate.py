"""What `fistful simulate` says that it left out, how it weighs add-ons, and stat files that change a creature."""

import json
import shutil
from pathlib import Path

import pytest

from fistful.errors import Refusal
from fistful.sheets import read_creature
from tests.lab.playing import always
from tests.sheets.actors import ACTORS

GHOUL = """name = "Ghoul"
hp = 9
ac = 13
[[attacks]]
name = "Claw"
count = 3
damage = "1d3"
save = "paralysis"
rider = "Paralyzed for 2d4 turns."
traits = {paralyzes = 1}
[[attacks]]
name = "Stench"
save = "paralysis"
on_save = "none"
rider = "Carries disease."
"""
FIGHT = "simulate", "--variant", "classic", "--party", "bob.toml:3", "--foes", "ghoul.toml:2", "--fights", 2000


@pytest.fixture(autouse=True)
def creatures(cli):
    Path("ghoul.toml").write_text(GHOUL)
    Path("bob.toml").write_text('from = "bob"\nsaves = {paralysis = 14}')


def left_out(done):
    return [tuple(it.values()) for it in done.json["not_counted"]]


def test_what_is_left_out_comes_before_the_figure_with_the_way_to_count_it(cli):
    shown = cli(*FIGHT, "--add-on", "flanking").out
    marks = (
        "Not counted",
        "Ghoul's paralysis  (count it: --add-on paralysis)",
        "Ghoul: disease, Stench",
        "--with flanking",
    )
    places = [shown.index(it) for it in (*marks, "Party wins")]
    assert places == sorted(places)
    before = cli(*FIGHT, "--add-on", "flanking", "--json")
    rest = [("Ghoul", "disease", None, None), ("Ghoul", "Stench", None, None)]
    assert left_out(before) == [("Ghoul", "paralysis", "paralysis", None), *rest, ("", "Flanking", None, "flanking")]
    after = cli(*FIGHT, "--add-on", "flanking", "--add-on", "paralysis", "--with", "Flanking", "--json")
    assert left_out(after) == rest and after.json["party_wins"] < before.json["party_wins"] - 0.1
    assert "Not counted" not in cli("simulate", "--party", "bob", "--foes", "goblin", "--fights", 9).out


def test_a_save_that_an_add_on_passes_over_is_named_with_the_trait_that_it_lacks(cli):
    played, duel = ("--add-on", "paralysis"), ("odds", "ghoul.toml", "bob.toml", "--variant", "classic", "--json")
    assert cli(*duel, *played).json["notes"][-1].startswith("Left out, as done between strikes")
    Path("ghoul.toml").write_text(GHOUL.partition("rider")[0])
    assert "Ghoul: Claw's saving throw (rolled only with the trait paralyzes)" in cli(*FIGHT, *played).out
    assert any("only if it has the trait paralyzes" in it for it in cli(*duel, *played).json["notes"])
    Path("daze.toml").write_text('name = "Daze"\n[[then]]\nlabel = "Dazed"\nwhen = "not @saved"\nhurt.target = 1')
    assert left_out(cli(*FIGHT, *played, "--add-on", "daze.toml", "--json")) == []


def test_a_save_outside_the_routine_is_named(cli):
    ghoul = 'name = "Ghoul"\nhp = 9\n[[attacks]]\nname = "Bite"\ndamage = "1d6"\n'
    ghoul += '[[attacks]]\nname = "Claw"\ndamage = "1d3"\nsave = "paralysis"\n'
    Path("ghoul.toml").write_text(ghoul + "uses = 2")
    assert left_out(cli(*FIGHT, "--json")) == [("Ghoul", "Claw's saving throw", None, None)]
    Path("ghoul.toml").write_text(ghoul + "traits = {paralyzes = 1}")
    assert left_out(cli(*FIGHT, "--add-on", "paralysis", "--json")) == [("Ghoul", "Claw", None, None)]


def test_the_sample_troll_regenerates(cli):
    found = cli("simulate", "--variant", "classic", "--party", "bob", "--foes", "troll", "--fights", 9, "--json")
    assert left_out(found) == [("Troll", "regeneration", "regeneration", None)]


def test_printed_stats_keep_what_is_not_counted(cli):
    printed = cli("stats", ACTORS / "ose" / "troll.json", "--json").json
    Path("kept.json").write_text(json.dumps(printed))
    assert cli("stats", "kept.json", "--json").json["not_counted"] == printed["not_counted"] != []
    Path("kept.json").write_text(json.dumps(printed | {"not_counted": [3]}))
    assert "a list of words" in cli("stats", "kept.json", status=2).err


def test_an_unreadable_attack_is_named_as_such_until_it_is_typed_in(cli):
    Path("asp.toml").write_text('name = "Asp"\nhp = 3\n[[attacks]]\nname = "Bite"\ndamage = "id8"')
    Path("mended.toml").write_text('from = "asp.toml"\n[[attacks]]\nname = "bite"\ndamage = "1d8"')
    found = [cli("stats", it, "--json").json["not_counted"] for it in ("asp.toml", "mended.toml")]
    assert found == [["Bite (could not be read)"], []]


def test_a_creatures_own_toggle_counts_for_it_alone_and_is_named_if_the_rule_lacks_it(cli):
    Path("thief.toml").write_text('from = "thief"\ntoggles = ["Flanking"]')
    Path("sly.toml").write_text(always("100 * @flanking", '[toggles]\nflanking = "Flanking"'))
    fight = "simulate", "--party", "ogre", "--foes", "thief.toml", "--fights", 9, "--json"
    found = cli(*fight, "--rule", "sly.toml").json
    assert (found["foe_wins"], found["mean_rounds"], found["not_counted"]) == (1, 1, [])
    assert cli(*fight, "--rule", "sly.toml", "--with", "flanking").json["party_wins"] == 1
    assert left_out(cli(*fight, "--variant", "classic")) == [("Thief", "flanking", "flanking", None)]
    assert cli("odds", "thief.toml", "ogre", "--rule", "sly.toml", "--json").json["drop"] in ("1", "1/1")
    assert 'has no toggle "flanking"' in cli(*FIGHT, "--with", "flanking", status=2).err


def test_weighing_shows_only_a_difference_beyond_its_margin(cli):
    fight = *FIGHT, "--add-on", "paralysis", "--add-on", "flanking", "--set", "flanking_bonus=3", "--weigh"
    whole, plain = cli(*fight, "--json").json, cli(*FIGHT, "--json").json
    paralysis, flanking = whole["weighed"]
    assert paralysis["add_on"] == "Paralysis"
    assert paralysis["party_wins"] == pytest.approx(plain["party_wins"], abs=0.03)
    shift = paralysis["shifts"]["party_wins"]
    assert shift["clear"] and shift["change"] == whole["party_wins"] - paralysis["party_wins"]
    assert 0.01 < shift["margin"] < 0.035 and not any(it["clear"] for it in flanking["shifts"].values())
    lines = [line for line in cli(*fight).out.splitlines() if "±" in line]
    assert "−" in lines[0] and lines[1].count("no clear change") == 3
    assert "no add-ons to weigh" in cli(*FIGHT, "--weigh").out


def test_an_add_on_that_another_needs_is_not_weighed(cli):
    Path("pack.toml").write_text('name = "Pack"\n[adjust]\nflanking = "@side_size > 1"')
    needed, pack = cli(*FIGHT, "--add-on", "flanking", "--add-on", "pack.toml", "--weigh", "--json").json["weighed"]
    assert needed["party_wins"] is None and "flanking" in needed["reason"] and pack["party_wins"]


def test_a_missing_save_names_the_creature_and_the_stat(cli):
    Path("bob.toml").write_text('name = "Rob"\nhp = 5')
    assert "Rob has no paralysis save" in cli(*FIGHT, "--add-on", "paralysis", status=2).err


def test_a_fight_that_would_take_days_is_refused_with_what_to_reduce(cli):
    Path("wyrm.toml").write_text(
        'name = "Wyrm"\nhp = 9000\nsaves = {breath = 9}\n[[attacks]]\nname = "Breath"\n'
        'damage = "@hp_left"\nsave = "breath"\non_save = "half"\narea = 200\nrecharge = 5'
    )
    fight = "simulate", "--variant", "classic", "--party", "wyrm.toml:200", "--foes", "wyrm.toml:200"
    assert "fewer creatures" in cli(*fight, "--fights", 10**7, status=2).err


def test_a_stat_file_changes_an_imported_creature_from_its_own_folder(cli):
    Path("monsters").mkdir()
    shutil.copy(ACTORS / "ose" / "troll.json", "monsters")
    Path("monsters/elder.toml").write_text(
        'from = "troll.json"\nname = "Elder"\nprefers = "rock"\nsaves = {fear = 3}\ntraits = {uses = 2}\n'
        '[[attacks]]\nname = "bite"\nto_hit = 12\n[[attacks]]\nname = "Rock"\ndamage = "2d6"'
    )
    old, new = (cli("stats", f"monsters/{it}", "--json").json for it in ("troll.json", "elder.toml"))
    (rock, *attacks), before = new["stats"].pop("attacks"), old["stats"].pop("attacks")
    assert rock["name"] == "Rock" and attacks == [it | {"to_hit": 12} if it["name"] == "Bite" else it for it in before]
    added = {key: old["stats"].get(key, {}) | it for key, it in (("saves", {"fear": 3}), ("traits", {"uses": 2}))}
    assert new["stats"] == old["stats"] | added | {"name": "Elder"}
    assert set(old["notes"]) <= set(new["notes"]) and new["not_counted"] == old["not_counted"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('from = "odd.toml"', "in a circle"),
        ('from = "nobody.json"', "neither a file nor a sample"),
        ("from = 3", "names a file or a sample"),
        ('from = "bob"\nprefers = "Axe"', 'Bob has no attack "Axe"'),
        ('from = "bob"\n[[attacks]]\nto_hit = 1', 'An attack needs "name"'),
        ('from = "bob"\n[[attacks]]\nname = "Axe"\nprefers = "Axe"', "move this one above"),
    ],
)
def test_a_wrong_change_is_refused(cli, text, said):
    Path("odd.toml").write_text(text)
    assert said in cli("stats", "odd.toml", status=2).err


def test_only_the_command_line_follows_a_path():
    with pytest.raises(Refusal, match="Only the command line"):
        read_creature(Path("bob.toml").read_bytes(), "bob.toml")


@pytest.mark.parametrize(
    "key", ["toggles", "from", "prefers", "saves", "save", "dc", "on_save", "area", "uses", "recharge"]
)
def test_a_trait_with_the_name_of_a_new_key_means_what_it_did(cli, key):
    Path("old.toml").write_text(f'name = "Old"\nhp = 9\ntraits = {{{key} = 1}}\n[[attacks]]\nname = "Fist"')
    Path("own.toml").write_text(f'name = "Own"\nhp = 4\n[[attacks]]\nname = "Fist"\ntraits = {{{key} = 2}}')
    Path("rule.toml").write_text(always(f"@{key}", f"[traits]\n{key} = 0"))
    found = cli("simulate", "--rule", "rule.toml", "--party", "old.toml", "--foes", "own.toml", "--fights", 2, "--json")
    assert (found.json["party_wins"], found.json["mean_rounds"]) == (1, 4)
