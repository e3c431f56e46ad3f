"""The real `letterbox run`, on real threads, with the twin's chips in place of a Pi's. Run as a script."""

import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any


def _on_models(config: Any, reader: Any = None) -> Any:
    from hal.twin import LiveTwin, live_rig

    twin = LiveTwin(live_rig(range(1, int(os.environ.get("PODS", "12")) + 1), config), reader=reader)

    def tell_when_lit() -> None:
        while twin.seen(0) is None:
            time.sleep(0.002)
        os.write(1, b"lit\n")

    threading.Thread(target=tell_when_lit, daemon=True).start()
    close = twin.close

    def close_and_tell() -> None:
        close()
        running = sum(expander.motor_since is not None for expander in twin.rig.expanders.values())
        print(
            f"stopped with {sum(twin.seen(n) is not None for n in twin.rig.screens)} lit and {running} motors",
            flush=True,
        )

    twin.close = close_and_tell  # type: ignore[method-assign]
    return twin


def _tell_ready(notify: Callable[[str], None]) -> None:
    notify("READY=1")
    os.write(1, b"ready\n")


if __name__ == "__main__":
    from device.cli import main
    from device.system import backends, service

    backends.pi_model = lambda: "Raspberry Pi (modelled)"  # type: ignore[misc,assignment]
    backends.open_real = _on_models
    notify = service.notify
    service.notify = lambda message: notify(message) if message != "READY=1" else _tell_ready(notify)
    sys.argv = ["letterbox", "run", *sys.argv[1:]]
    main()
