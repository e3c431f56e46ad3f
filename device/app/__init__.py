"""Where the parts are put together: a table in `wiring`, and its web pages in `network`."""
