import re
import subprocess
import sys
from pathlib import Path

import pytest

from device.system.config import Config, load_config, parse_config
from device.system.toml_files import with_mark
from tests.command import refused


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[reader]\nreset = 99", "reader.reset is 99; it must be a whole number from 0 to 27"),
        ('[panels]\nbox_chip = "lcd"', 'panels.box_chip is \'lcd\'; it must be "sh1106" or "ssd1306"'),
        ("[panels]\nmultiplexers = [1]", "panels.multiplexers is [1]; it must be a list of 2"),
        ("[table]\nvolum = 3", "there is no key table.volum; use name, language, volume"),
        ("[tabel]", "there is no key tabel; use reader"),
        ('[network]\nenabled = "yes"', "network.enabled is 'yes'; it must be true or false"),
        ("[buttons]\nok = 5", "buttons.ok is pin 5, which buttons.prev has"),
        ("[buttons]\nok = 2", "which the I2C bus has"),
        ("table = 3", "table is 3; it must be a [section]"),
        ("version = 2", "version is 2; it must be a whole number from 1 to 1"),
        ("[table", "is not valid TOML"),
    ],
)
def test_a_bad_configuration_names_the_file_the_key_and_what_is_allowed(tmp_path, text, message):
    (tmp_path / "config.toml").write_text(text)
    error = refused("sim", "--data", tmp_path)
    assert str(tmp_path / "config.toml") in error and message in error


def test_a_missing_file_is_an_error_only_if_it_was_named(tmp_path):
    assert load_config(None, tmp_path) == Config()
    assert "No such file" in refused("run", "--config", tmp_path / "gone.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_opens_however_an_editor_saved_it(encoding):
    assert parse_config('[table]\r\nname =\xa0"Café"\r\n'.encode(encoding), "").table.name == "Café"


def test_a_file_that_the_box_wrote_is_read_without_chardet_until_its_owner_saves_it_otherwise(tmp_path):
    program = (
        "import pathlib, sys; from device.system.config import load_config;"
        "print(ascii(load_config(None, pathlib.Path(sys.argv[1])).table.name), 'chardet' in sys.modules)"
    )
    written = with_mark('[table]\nname = "Café"\n'.encode())
    for file, needs_chardet in ((written, False), (written.decode().encode("utf-16"), True)):
        (tmp_path / "config.toml").write_bytes(file)
        told = subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True)
        assert told.split() == [ascii("Café"), str(needs_chardet)]


def test_the_manual_shows_the_defaults():
    manual = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text()
    assert parse_config(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1].encode(), "") == Config()
