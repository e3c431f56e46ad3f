"""The pages for phones and the host. They reach the table only through `device.front`."""
