"""`pair`, `worlds`, `export`, `import`, `replay`, `backup` and `restore`."""

import json
from pathlib import Path

import pytest

NAME = "[bold]Friday"


@pytest.fixture
async def played(table):
    """A world on a running server, whose fourth and last event is a hit for 5."""
    table.server.load_dice(7, 5)
    await table.ann.attack("bob", "goblin")
    return table


@pytest.fixture
def recording(cli, played):
    text = cli("export", played.world, "--data", played.server.data).out
    Path("night.jsonl").write_text(text.replace("Test world", NAME), encoding="utf-8")
    return Path("night.jsonl")


def test_a_code_made_beside_a_running_server_pairs_and_the_world_is_listed(cli, shared_server):
    def pair(*flags):
        code = cli("pair", *flags, "--data", shared_server.data, "--json").json["code"]
        return shared_server.http("/pair", {"code": code, "name": "Paired", "user": "gm"})[1]["world"]

    world = pair("--new")
    assert pair("--world", world) == world != pair()
    assert {"id": world, "name": "Paired", "events": 0} in cli("worlds", "--data", shared_server.data, "--json").json


def test_listing_worlds_makes_no_folder(cli):
    assert cli("worlds", "--json").json == []
    assert "no worlds" in cli("worlds").out and not Path("home").exists()


def test_the_data_folder_comes_from_the_variable_unless_the_flag_is_given(cli):
    assert "home" in cli("pair").out
    cli("pair", "--data", "other")
    assert Path("home/fistful.db").exists() and Path("other/fistful.db").exists()


def test_a_recording_imports_and_exports_again_unchanged(cli, played, recording):
    assert cli("import", recording, "--json").json == {"world": played.world, "name": NAME, "events": 4}
    assert cli("export", NAME).out == recording.read_text(encoding="utf-8")
    assert played.gm.auth["secret"] not in recording.read_text(encoding="utf-8")
    assert NAME in cli("import", recording).out
    assert cli("worlds").out.count(NAME) == 2
    assert "2 worlds are named" in cli("export", NAME, status=2).err


def test_replay_counts_the_events_of_all_files_in_any_encoding(cli, recording):
    # What > writes in Windows PowerShell.
    Path("windows.jsonl").write_text(recording.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    assert cli("replay", recording, "windows.jsonl", "--json").json["events"] == 8


def test_replay_names_the_first_event_that_differs(cli, recording):
    *lines, last = recording.read_text(encoding="utf-8").splitlines()
    recording.write_text("\n".join([*lines, json.dumps(json.loads(last) | {"faces": [7, 6]})]), encoding="utf-8")
    assert "event 4 (attack) differs" in cli("replay", recording, status=1).err
    assert cli("replay", recording, "--json", status=1).json["difference"]["seq"] == 4


def test_a_recording_cut_short_imports_nothing(cli, recording):
    recording.write_bytes(recording.read_bytes()[:-20])
    assert "cut short" in cli("import", recording, status=2).err
    assert cli("worlds", "--json").json == []


def test_a_backup_of_a_running_server_restores_elsewhere_and_never_overwrites(cli, played):
    assert cli("backup", "copy.db", "--data", played.server.data, "--json").json == {"file": "copy.db"}
    assert "already exists" in cli("backup", "copy.db", "--data", played.server.data, status=2).err
    assert "already running" in cli("restore", "copy.db", "--data", played.server.data, status=2).err
    assert cli("restore", "copy.db", "--json").json == {"replaced": None}
    assert cli("export", played.world).out == cli("export", played.world, "--data", played.server.data).out
