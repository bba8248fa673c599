"""The lab page and the requests that it makes."""

from aiohttp import web


def lab_routes() -> list[web.RouteDef]:
    return []


async def close_lab() -> None:
    """End lab work at once; the server is stopping."""
