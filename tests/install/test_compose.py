"""What Compose makes of our file. This needs no Docker engine, and starts no container."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def services():
    candidates = [command for command in (["docker", "compose"], ["docker-compose"]) if shutil.which(command[0])]
    found = [one for one in candidates if not subprocess.run([*one, "version"], capture_output=True).returncode]
    if not found:
        pytest.skip("Docker Compose is not installed.")

    def read(*flags, **variables):
        command = [*found[0], "--env-file", os.devnull, *flags, "config", "--format", "json"]
        others = {name: value for name, value in os.environ.items() if not name.startswith("FISTFUL_")}
        return json.loads(subprocess.check_output(command, cwd=ROOT, env=others | variables))["services"]

    return read


def test_the_default_is_the_server_alone_on_loopback(services):
    ((name, service),) = services().items()
    assert (name, service["ports"][0]["host_ip"]) == ("fistful", "127.0.0.1")
    assert not service["environment"]["FISTFUL_PUBLIC_URL"] and (ROOT / service["build"]["dockerfile"]).exists()


def test_one_domain_sets_up_all_three(services):
    found = services("--profile", "https", "--profile", "foundry", FISTFUL_DOMAIN="game.example")
    assert found["fistful"]["environment"]["FISTFUL_PUBLIC_URL"] == "https://game.example/fistful"
    assert found["foundry"]["environment"]["FOUNDRY_HOSTNAME"] == "game.example"
    assert found["caddy"]["environment"]["FISTFUL_DOMAIN"] == "game.example"
    assert Path(found["caddy"]["volumes"][0]["source"]).exists()
