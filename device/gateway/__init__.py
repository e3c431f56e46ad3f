"""All that the web is given of a table. Any thread may use what is here, and gets only data that never changes.

A method marked `@on_table_thread` or `@on_worker_thread` is written as plain code, and is awaited by its caller.
"""
