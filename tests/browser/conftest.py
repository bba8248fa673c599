import pytest

from tests.browser.foundry import Chromium


@pytest.fixture(scope="session")
def chromium():
    with Chromium() as chromium:
        yield chromium
