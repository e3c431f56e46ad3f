"""Every table on one page, and `/status.json`, which is what this box tells the others without a PIN."""

import re

import msgspec
from aiohttp import web

from device.gateway.host import MOST_OTHER_TABLES, HostGateway
from device.gateway.table import TableGateway
from device.locale.words import text_of
from device.system.errors import InputError
from device.web.host.other_tables import ListedTable, OtherTable, address_in
from device.web.host.site import Site
from device.web.page_language import asked_for
from device.web.server import read_form
from firmware.api.text import BLANK, Text


def report_route(table: TableGateway) -> web.RouteDef:
    async def report(request: web.Request) -> web.Response:
        body = msgspec.json.encode(await table.report(asked_for(table, request)))
        return web.Response(body=body, content_type="application/json")

    return web.get("/status.json", report)


def _in_order(name: str) -> str:
    """Table 2 before Table 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(8), name.casefold())


class AllTables:
    def __init__(self, site: Site, table: TableGateway, host: HostGateway) -> None:
        self._site = site
        self._table = table
        self._host = host
        self._others: dict[str, OtherTable] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/host/floor", self._site.behind_pin(self._page)),
            web.post("/host/floor", self._site.behind_pin(self._change)),
        ]

    async def _look(self, addresses: tuple[str, ...], language: str) -> list[ListedTable]:
        """The table that has waited longest for the host is first. A box with two addresses is listed once."""
        own = await self._table.report(language)
        self._others = {address: self._others.get(address) or OtherTable(address) for address in addresses}
        once_each: dict[str, ListedTable] = {}
        for one in (ListedTable("", own.box, own), *(other.look(language) for other in self._others.values())):
            once_each.setdefault(one.report.id if one.report else one.address, one)
        return sorted(once_each.values(), key=lambda one: (-one.longest_wait, _in_order(one.name)))

    async def _page(self, request: web.Request, typed: str = "", fault: Text = BLANK) -> web.Response:
        addresses = await self._host.other_tables()
        return self._site.page(
            request,
            "all-tables.html",
            400 if fault else 200,
            tables=await self._look(addresses, self._site.words(request).language.code),
            addresses=addresses,
            most=MOST_OTHER_TABLES,
            typed=typed,
            fault=fault,
        )

    async def _change(self, request: web.Request) -> web.Response:
        form = await read_form(request, 8192)
        typed = str(form.get("add", ""))
        try:
            add = [address_in(one) for one in typed.replace(",", " ").replace(";", " ").split()]
            await self._host.change_other_tables(add, str(form.get("remove", "")))
        except InputError as error:
            return await self._page(request, typed, text_of(error))
        raise web.HTTPSeeOther("/host/floor")
