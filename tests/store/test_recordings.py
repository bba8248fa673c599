"""Recordings that were edited, cut short or made to do harm."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.dice import SeededDice
from fistful.errors import Refusal
from fistful.store.database import Database
from fistful.store.formats.ascii_json import ascii_line
from fistful.store.formats.recordings import header_line, read_recording
from fistful.store.log import Log
from fistful.store.transfer import export_lines, import_recording
from fistful.store.worlds import all_worlds
from fistful.table import commands
from fistful.table.access import EVERYONE, Viewer
from fistful.table.context import Context
from fistful.table.decide import decide
from fistful.table.events import FORMAT
from fistful.table.replay import replay
from fistful.table.sync.pending import writes
from fistful.table.views.events import event_view
from fistful.table.views.world import world_view
from tests.support.mutations import mutated
from tests.support.server import fistful

OLDEST = (Path(__file__).parents[1] / "formats" / "recording-1.jsonl").read_text(encoding="utf-8")
GAME = read_recording(OLDEST.encode(), "")
LATEST = b"".join([header_line(GAME.header.world, GAME.header.name, 19), *map(ascii_line, GAME.events)]).decode()
in_each_format = pytest.mark.parametrize("text", [OLDEST, LATEST], ids=["oldest", "latest"])
GM = Viewer("gm", gm=True)


@pytest.fixture
def database(tmp_path):
    with Database(tmp_path) as database:
        yield database


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    with Database(tmp_path_factory.mktemp("fuzz")) as database:
        yield database


def imported(database, text):
    return import_recording(database, read_recording(text.encode(), "game.jsonl"))


def values_of(text):
    return [json.loads(line) for line in text.splitlines()]


@in_each_format
def test_an_import_exports_as_it_came_and_a_second_is_a_world_of_its_own(database, text):
    first, second = imported(database, text), imported(database, text)
    assert first.id == GAME.header.world != second.id
    assert b"".join(export_lines(database, first)).decode() == LATEST


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recording_survives_being_saved_by_windows(encoding):
    saved = LATEST.replace("\n", "\r\n").encode(encoding)
    assert read_recording(saved, "") == read_recording(LATEST.encode(), "")


def test_a_recording_from_the_first_release_survives_a_windows_code_page():
    text = OLDEST.replace("A fall", "Zoë’s fall")
    assert read_recording(text.encode("cp1252"), "") == read_recording(text.encode(), "")


def edits(text):
    lines, values = text.splitlines(keepends=True), values_of(text)
    return {
        "empty": ("", "line 1 is not its header"),
        "headless": ("".join(lines[1:]), "line 1 is not its header"),
        "newer": (
            text.replace(f'"version":{values[0]["version"]}', f'"version":{FORMAT + 1}', 1),
            "newer Fistful.*Update",
        ),
        "cut at a line": ("".join(lines[:-1]), "cut short"),
        "cut in a line": (text[:-9], f"line {len(lines)}"),
        "out of order": ("".join([*lines[:2], lines[3], lines[2], *lines[4:]]), "Event 2 is missing"),
        "repeated command": (text.replace(values[-1]["command"]["id"], values[1]["command"]["id"]), "repeats"),
        "deep": (text.replace('"values":{', '"values":{"a":' + "[" * 5_000 + "]" * 5_000 + ",", 1), "line 16"),
        "lone surrogate": (text.replace("A fall", "\\ud800"), "line 17"),
        "path for an id": (text.replace(values[0]["world"], "../../etc"), "line 1"),
        "circular chain": (text.replace('"previous":3', '"previous":6', 1), "Event 6"),
        "chain to nowhere": (text.replace('"previous":3', '"previous":1', 1), "Event 6"),
        "unknown variant": (text.replace('"classic"', '"clasic"'), "Event 14.*clasic"),
        "unfit option": (
            text.replace(lines[14], lines[14].replace('"ties":"defender"', '"faster":"much"')),
            "Event 14",
        ),
    }


@in_each_format
@pytest.mark.parametrize("edit", edits(OLDEST))
def test_an_edited_recording_is_refused_by_place_and_nothing_is_imported(database, text, edit):
    edited, words = edits(text)[edit]
    with pytest.raises(Refusal, match=words):
        imported(database, edited)
    assert (all_worlds(database), database.read("SELECT * FROM events")) == ([], [])


def test_an_import_that_fails_on_its_last_row_leaves_nothing(database, monkeypatch):
    monkeypatch.setattr("fistful.store.log.SNAPSHOT_EVERY", 4)
    database.write([("CREATE TRIGGER fail BEFORE INSERT ON worlds BEGIN SELECT raise(FAIL, 'no room'); END", ())])
    with pytest.raises(Refusal, match="no room"):
        imported(database, LATEST)
    assert [database.read(f"SELECT * FROM {table}") for table in ("worlds", "events", "snapshots")] == [[], [], []]


@in_each_format
def test_replay_notes_an_old_event_whose_dice_were_edited(tmp_path, text):
    (tmp_path / "game.jsonl").write_text(text.replace('"faces":[7,5]', '"faces":[7,8]'), encoding="utf-8")
    done = fistful("replay", tmp_path / "game.jsonl")
    assert (done.returncode, "Note: event 6 (attack)" in done.stdout) == (0, True)


@in_each_format
@given(st.binary(max_size=20), st.integers(0, len(LATEST)), st.integers(0, 20))
def test_damaged_bytes_are_refused_by_the_files_name_or_spare_the_events_before_them(text, junk, start, length):
    before, after = text.encode()[:start], text.encode()[start + length :]
    try:
        events = list(read_recording(before + junk + after, "game.jsonl").events)
    except Refusal as refusal:
        assert "game.jsonl" in refusal.message
        return
    whole = max(before.count(b"\n") - 1, 0)
    assert events[:whole] == list(GAME.events)[:whole]
    # A difference or a refusal is a fair verdict on the rest. Any other error is not.
    with suppress(Refusal):
        replay(events)


@in_each_format
@given(st.data())
def test_an_edited_recording_is_refused_or_makes_a_world_that_can_be_played(scratch, text, data):
    edited = values_of(text)
    line = data.draw(st.integers(0, len(edited) - 1))
    edited[line] = data.draw(mutated(edited[line]))
    try:
        recording = read_recording("\n".join(map(json.dumps, edited)).encode(), "")
        replay(recording.events)
        log = Log(scratch, import_recording(scratch, recording).id)
    except Refusal:
        return
    world = log.open()
    for viewer in (GM, EVERYONE):
        msgspec.json.encode([world_view(world, viewer), *(event_view(event, viewer) for event in log.events())])
    writes(world, log.event, world.seq, "")
    play = [commands.MakeAttack("next", (commands.StrikeOrder("bob", "goblin"),))]
    for seq in range(1, world.seq + 1):
        play += [commands.Undo("next", seq), commands.Retarget("next", seq, "bob")]
    for command in play:
        with suppress(Refusal):
            decide(Context(world, GM, SeededDice(1), log.event, "id", 0), command)
