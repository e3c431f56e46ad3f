"""Routes, sockets, forms and templates. It all runs on the web's thread, and has the table only by `device.gateway`."""
