"""Playwright, loaded only by a test that has a browser. The quick tests' environment lacks it."""


def expect(actual):
    from playwright import sync_api

    return sync_api.expect(actual)
