"""Piper is too slow to speak on the spot on a small Pi, so its phrases are recorded ahead."""

import shutil
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

from device.app.wiring import App
from device.catalogue import Catalogue
from device.core.players import Roster
from device.demo.players import DemoPlayers
from device.sound.voice import VOICE_FOLDER, cached_phrase, plain
from device.storage.store import Store
from device.system.config import Preferences, load_config
from device.system.errors import InputError
from device.system.files import write_whole
from hal.mock import MockHardware
from hal.ports import SAMPLE_RATE

MOST_PHRASES = 1200


def common_phrases(catalogue: Catalogue, rounds: int = 2, language: str = "en") -> list[str]:
    """What the box says in eyes-free demo games, the most frequent first. Anything else falls to espeak-ng."""
    said: Counter[str] = Counter()
    for seed in range(rounds):
        for game in catalogue.values():
            for players in game.entry.players:
                bench = MockHardware(range(1, players * (seed % 2) + 1))
                store = Store(None, catalogue, Preferences(language=language, teach=not seed), pretend=True)
                app = App(bench, store, rng=Random(seed * 100 + players))
                app.presenter.set_eyes_free(True)
                app.run_for(1)
                DemoPlayers(app, bench, Random(seed)).play(
                    game.name, players, list(game.entry.options) if game.entry.dark and players % 2 else ()
                )
                said.update({sound.caption for sound in bench.heard if sound and sound.speech})
    return [phrase for phrase, _ in said.most_common(MOST_PHRASES)]


def record_phrases(model: Path, data: Path, catalogue: Catalogue, phrases: Iterable[str] | None = None) -> str:
    try:
        from piper import PiperVoice
    except ImportError:
        raise InputError("Piper is missing. Install Letterbox with its extra: pip install '.[piper]'") from None
    for needed in (model, Path(f"{model}.json")):
        if not needed.is_file():
            raise InputError(f"{needed} is missing. A Piper voice is an .onnx file with its .onnx.json beside it.")
    try:
        voice = PiperVoice.load(model)
    except Exception as error:  # onnxruntime has kinds of its own
        raise InputError(f"{model} is not a Piper voice ({type(error).__name__}).") from None
    if voice.config.sample_rate != SAMPLE_RATE:
        raise InputError(
            f"{model} speaks at {voice.config.sample_rate} Hz. Use a medium or high voice ({SAMPLE_RATE} Hz)."
        )
    with Store(data, catalogue, load_config(None, data).table) as store:
        language = Roster(store.settings, store.languages).language.code
    chosen = list(common_phrases(catalogue, language=language) if phrases is None else phrases)
    for phrase in chosen:
        write_whole(
            cached_phrase(data, phrase, language),
            b"".join(part.audio_int16_bytes for part in voice.synthesize(plain(phrase))),
        )
    return f"{len(chosen)} phrases are recorded in {data / VOICE_FOLDER}."


def forget_phrases(data: Path) -> str:
    shutil.rmtree(data / VOICE_FOLDER, ignore_errors=True)
    return "The recorded phrases are gone. espeak-ng speaks everything."
