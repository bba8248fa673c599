"""Queries by which a GM takes their own world to the lab."""

from fistful.web.query import Query

LAB_QUERIES: tuple[type[Query], ...] = ()
