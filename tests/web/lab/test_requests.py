"""The page's requests and the GM's queries, against the real server."""

import asyncio
import json
import urllib.request

import pytest
from msgspec import to_builtins

from fistful.web.lab.limits import MAX_REQUEST_BYTES, PLACES
from tests.lab.playing import campaign, evening, stats
from tests.support.creatures import BOB, GOBLIN
from tests.support.server import fistful

DUEL = {"rule": {"variant": "movement"}, "attacker": BOB, "target": GOBLIN}


def section(document, heading):
    return next(section["blocks"] for section in document["sections"] if section["heading"] == heading)


def headlines(blocks):
    return {item["label"]: item["value"] for item in blocks[0]["items"]}


async def test_a_gm_gets_the_report_and_comparison_of_their_own_world(table, clients):
    other = await clients.table(table.server)
    table.server.load_dice(7, 5, 2)
    await table.ann.attack("bob", "goblin")
    await table.gm.attack("goblin", "bob")
    report = await table.gm.query("report")
    assert headlines(section(report["document"], "")) == {"Strikes": "2", "Hits": "1", "Damage": "5"}
    assert report["csv"].splitlines()[1] == "Skirmish,Movement as defense,,,Bob,party,1,1,0.7,5,3.15,0,0.7,0,0"
    await table.gm.do("set_rule", variant="classic", options={"faster": 1}, name="Ours")
    rows = section((await table.gm.query("compare"))["document"], "The whole session")[0]["rows"]
    assert [row[:2] for row in rows[:3]] == [
        ["As rolled", "1"],
        ["Movement as defense, as played", "1.3"],
        ["Ours", "0.7"],
    ]
    for query in ("report", "compare"):
        assert "No strikes have been made" in str(await other.gm.query(query))


async def test_players_are_refused_every_lab_query(table):
    for query in ("report", "compare", "recording", "encounter_odds"):
        assert (await table.ann.query(query))["error"]["code"] == "gm_only"


async def test_encounter_odds_use_the_worlds_rule_and_current_hit_points(table):
    await table.gm.do("set_rule", variant="sized")
    await table.gm.do("put_combatant", combatant="dead", stats=GOBLIN)
    await table.gm.do("adjust", combatant="dead", hp=-10)
    await table.gm.do("adjust", combatant="goblin", hp=-9)
    document = (await table.gm.query("encounter_odds", party=["bob", "bob"], foes=["goblin", "dead"]))["document"]
    assert document["title"] == "Bob against Goblin"
    assert "Goblin at 1 of 10" in section(document, "")[0]["text"]
    # One hit ends it, and Bob hits 7 times in 10.
    assert headlines(section(document, "Movement by size"))["Mean rounds"] == "1.4"
    assert len(section(document, "Rule by rule")[0]["rows"]) == 7
    for foes, code in ((["dead"], "empty_side"), (["bob"], "bad_request"), (["nobody"], "unknown_combatant")):
        assert (await table.gm.query("encounter_odds", party=["bob"], foes=foes))["error"]["code"] == code


async def test_the_pages_of_a_recording_add_up_to_the_export_while_play_goes_on(table):
    await asyncio.gather(*(table.gm.attack("bob", "goblin") for _ in range(210)))
    exported = table.server.export(table.world).read_text(encoding="utf-8")
    pages = [await table.gm.query("recording")]
    await table.gm.attack("bob", "goblin")
    while pages[-1]["after"] != pages[-1]["through"]:
        pages.append(await table.gm.query("recording", after=pages[-1]["after"], through=pages[-1]["through"]))
    assert len(pages) == 2 and "".join(page["text"] for page in pages) == exported
    assert (await table.gm.query("recording", through=999))["error"]["code"] == "bad_request"


async def test_a_full_queue_turns_a_recording_away_and_not_a_duel_or_a_gm(server, clients):
    table = await clients.table(server)
    uploads = [(await asyncio.open_connection("127.0.0.1", server.port))[1] for _ in range(PLACES)]
    for upload in uploads:
        upload.write(b"POST /lab/recording HTTP/1.1\r\nHost: lab\r\nContent-Length: 10\r\n\r\nslow")
    assert (await table.gm.query("report"))["ok"]
    recording = evening().recording()
    status, answer = server.http("/lab/recording", recording)
    assert (status, answer["error"]["code"]) == (503, "busy")
    assert "card" in server.http("/lab/odds", DUEL)[1]
    # These are in the line of long work too, and so never in a duel's way.
    assert [server.http(f"/lab/{job}", {})[0] for job in ("encounter", "sweep", "try-add-ons")] == [503] * 3
    for upload in uploads:
        upload.close()
        await upload.wait_closed()
    await table.gm.query("state")
    assert server.http("/lab/recording", recording)[0] == 200


def test_a_big_battle_is_fought_fewer_times(shared_server):
    sides = {"party": [{"stats": to_builtins(stats("troll")), "count": 100}], "foes": [{"stats": GOBLIN, "count": 100}]}
    asked = json.dumps({"rule": {"variant": "classic"}, **sides}).encode()
    with urllib.request.urlopen(shared_server.url + "/lab/encounter", asked, timeout=60) as response:
        *progress, answer = map(json.loads, response)
    assert all(it["done"] <= it["total"] for it in progress)
    assert section(answer["document"], "")[0]["text"].startswith("2,500 fights")


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("odds", b"{", 200, "well-formed JSON"),
        ("odds", b" " * (MAX_REQUEST_BYTES + 1), 413, "over the limit of 1,000,000 bytes"),
        ("attack", DUEL | {"attacker": BOB | {"attacks": []}}, 400, "Bob has no attacks"),
        ("attack", DUEL | {"attacker": BOB | {"attacks": [{"name": "Axe", "damage": "lots"}]}}, 400, "lots"),
        ("attack", DUEL | {"rule": {"variant": "clasic"}}, 400, 'Did you mean "classic"?'),
        ("encounter", {"rule": DUEL["rule"], "party": [], "foes": [], "fights": 10**6}, 200, "from 1 to 100,000"),
        ("creature?name=bob.json", b"{}", 400, "bob.json"),
        ("recording?name=bob.json", json.dumps(BOB).encode(), 200, "bob.json is not a recording"),
        ("recording?name=cut.jsonl", b"\n".join(evening().recording().split(b"\n")[:5])[:-9], 200, "cut.jsonl, line 5"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause_line_or_limit(shared_server, path, body, status, message):
    found, answer = shared_server.http(f"/lab/{path}", body)
    assert found == status and message in answer["error"]["message"]


async def test_encounter_odds_show_a_gm_no_ids(table):
    await table.gm.do("set_rule", variant="movement", options={"armor": "per_hit"})
    document = (await table.gm.query("encounter_odds", party=["bob"], foes=["goblin"]))["document"]
    assert section(document, "Movement as defense (house rule)") and "per_hit" not in json.dumps(document)
    refused = await table.gm.query("encounter_odds", party=["bob"], foes=["Scene.a1.Token.b2"])
    assert refused["error"]["code"] == "unknown_combatant" and "Token.b2" not in refused["error"]["message"]


async def test_encounter_odds_count_an_add_on_for_one_answer_and_refuse_a_fight_that_is_too_long(table):
    breath = {"name": "Breath", "damage": "@hp_left", "save": "breath", "on_save": "half", "uses": 1}
    claws = [{"name": f"Claw {it}", "damage": "0", "count": 20, "routine": "all"} for it in range(40)]
    await table.gm.do("put_combatant", combatant="post", stats=GOBLIN | {"attacks": [], "saves": {"breath": 9}})
    await table.gm.do("put_combatant", combatant="hydra", stats=GOBLIN | {"attacks": claws})
    await table.gm.do("put_combatant", combatant="drake", stats=GOBLIN | {"attacks": [breath], "traits": {"morale": 7}})
    sides = {"party": ["post"], "foes": ["drake"]}
    first, *_ = (await table.gm.query("encounter_odds", **sides))["document"]["sections"]
    assert (first["heading"], first["blocks"][0]["items"][0]["add_on"]) == ("Not counted", "morale")
    counted = (await table.gm.query("encounter_odds", **sides, add_ons=["morale"]))["document"]
    assert section(counted, "Movement as defense + Morale") and "Not counted" not in str(counted)
    assert [row[0].endswith("+ Morale") for row in section(counted, "Rule by rule")[0]["rows"]] == [True] * 7
    refused = (await table.gm.query("encounter_odds", party=["post"], foes=["hydra"]))["error"]
    assert refused["code"] == "over_limit" and "fewer swings" in refused["message"]


async def test_a_battle_that_will_drag_is_fought_fewer_times(table):
    keys = [f"horse{number}" for number in range(20)]
    for key in keys:
        await table.gm.do("put_combatant", combatant=key, stats=GOBLIN | {"name": "Horse", "hp": 900})
    document = (await table.gm.query("encounter_odds", party=keys[:10], foes=keys[10:]))["document"]
    assert 5_000 <= int(section(document, "")[0]["text"].split()[0].replace(",", "")) < 10_000


async def test_a_gm_can_take_only_the_last_evening(table, clients, tmp_path):
    server, path, last = table.server, tmp_path / "campaign.jsonl", {"last_evening": True}
    path.write_bytes(campaign().recording())
    world = json.loads(fistful("import", path, "--data", server.data, "--json").stdout)["world"]
    gm = await clients.connect(server, server.pair(world=world))
    assert headlines(section((await gm.query("report", period=last))["document"], ""))["Strikes"] == "3"
    assert "same 3 strikes" in str(await gm.query("compare", period=last))
    page = await gm.query("recording", period=last)
    assert page["after"] == page["through"]
    assert page["text"] == fistful("export", world, "--data", server.data, "--last-evening").stdout


def test_the_page_takes_a_recording_of_any_usual_size(shared_server):
    padded = campaign().recording() + (b" " * 1_000_000 + b"\n") * 25
    _, answer = shared_server.http('/lab/recording?period={"last_evening":true}', padded)
    assert headlines(section(answer["report"], ""))["Strikes"] == "3"
