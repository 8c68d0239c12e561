import os
import subprocess
import sys

import pytest

from tutor.demo.server import serving
from tutor.demo.shop import Shop


@pytest.fixture
def shop():
    """The practice site, at `shop.url`."""
    shop = Shop()
    with serving(shop) as shop.url:
        yield shop


@pytest.fixture
def start(tmp_path):
    """Starts the real command in an empty folder, with no terminal and no display."""

    def start(*words, **variables):
        environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        return subprocess.Popen(
            [sys.executable, "-m", "tutor", *map(str, words)],
            cwd=tmp_path,
            env=environment | {"PYTHONUTF8": "1"} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )

    return start


@pytest.fixture
def tutor(start):
    def tutor(*words, **variables):
        with start(*words, **variables) as child:
            out, err = child.communicate(timeout=300)
        return subprocess.CompletedProcess(words, child.returncode, out, err)

    return tutor
