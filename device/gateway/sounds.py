"""The speaker's sounds, for a page to play."""

import asyncio
import io
import wave

from device.core.table_thread import TableThread
from device.gateway.threads import run_on
from device.system.errors import InputError
from hal.computer import Playlist
from hal.ports import SAMPLE_RATE, HardwareError


class SoundGateway:
    def __init__(self, thread: TableThread, playlist: Playlist) -> None:
        self._thread = thread
        self._playlist = playlist

    async def wav(self, number: int) -> bytes | None:
        """None for a sound that is no longer kept. Raises an InputError if there is no voice to say it."""
        sound = await run_on(self._thread, lambda: self._playlist.sounds.get(number))
        if sound is None:
            return None
        try:
            samples = await asyncio.to_thread(sound.samples)
        except HardwareError as error:
            raise InputError(str(error)) from None
        file = io.BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            wav.writeframes(samples)
        return file.getvalue()
