"""The `letterbox` command, run in this process as a shell would run it."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

from device.cli import main


def letterbox(*arguments, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    argv = ["letterbox", *map(str, arguments)]
    with (
        patch.object(sys, "argv", argv),
        patch.object(sys, "stdin", io.StringIO(stdin)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            return SimpleNamespace(status=stop.code, out=out.getvalue(), err=err.getvalue())
    raise AssertionError("main() always exits")


def succeeds(*arguments, stdin=""):
    result = letterbox(*arguments, stdin=stdin)
    assert result.status == 0, result.err
    return result.out


def refused(*arguments):
    result = letterbox(*arguments)
    assert (result.status, result.out) == (2, "")
    assert result.err.startswith("letterbox: ") and "Traceback" not in result.err
    return result.err
