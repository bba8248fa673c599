"""Every stored example must open in every later release. Add examples; never edit a released one.

To make the pair for the current versions: python -m tests.store.make_examples
"""

import shutil
from pathlib import Path

import pytest

from fistful.store import recordings, schema
from fistful.store.database import Database
from fistful.store.folder import check_folder
from fistful.store.log import Log
from fistful.store.worlds import all_worlds
from fistful.table.replay import replay

FORMATS = Path(__file__).parents[1] / "formats"


def test_every_version_has_its_example():
    databases = {f"database-{version}.db" for version in range(1, schema.VERSION + 1)}
    recorded = {f"recording-{version}.jsonl" for version in range(1, recordings.VERSION + 1)}
    assert {path.name for path in FORMATS.iterdir()} == databases | recorded


@pytest.mark.parametrize("example", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def test_an_example_opens_as_it_was_left(example, tmp_path):
    if example.suffix == ".db":
        shutil.copy(example, tmp_path / "fistful.db")
        check_folder(tmp_path)
    with Database(tmp_path) as database:
        if example.suffix == ".jsonl":
            recordings.import_recording(database, recordings.read_recording(example.read_bytes(), example.name))
        (record,) = all_worlds(database)
        log = Log(database, record.id)
        world = log.open()
        assert (record.name, world.rule.variant, world.names["ann"]) == ("Test world", "classic", "Ann")
        assert {key: one.health.hp for key, one in world.combatants.items()} == {"bob": 12, "goblin": 7}
        assert replay(list(log.events())) is None
