"""The requests that the lab page makes. They need no login, so none of them can reach a world."""

from collections.abc import Callable
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import UNSET, Raw
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.lab.audit.bestiary import MAX_CREATURES
from fistful.lab.audit.hero import ARMOR_WORDS, SPEEDS
from fistful.lab.progress import Progress
from fistful.lab.report.periods import Period
from fistful.lab.simulate.lineup import MAX_ROUND, MAX_SIDE
from fistful.lab.sweep.sweep import MAX_RULES, MEASURES
from fistful.rules import bundled_rules
from fistful.rules.registry import DEFAULT_VARIANT
from fistful.rules.rule import variant_rules
from fistful.rules.stats import MAX_ATTACKS
from fistful.sheets import ATTACK_FIELDS, CREATURE_FIELDS, Field, sample, sample_names, system_names
from fistful.sheets.fields import SAVE_FIELD
from fistful.table.views.rules import shelf_view
from fistful.web.http import body, json_response
from fistful.web.lab.limits import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES, Serving, worker
from fistful.web.lab.streaming import with_progress
from fistful.web.lab.uploads import answer_upload, answer_watched, uploaded
from fistful.web.lab.workbench import fights, links, rules, surveys
from fistful.web.lab.workbench.asked import MAX_BESIDE, MAX_OWN_RULES
from fistful.web.messages import checked_json
from fistful.words import as_whole

MAX_RECORDING_BYTES = 250_000_000


def lab_routes() -> list[web.RouteDef]:
    return [
        web.get("/lab/setup", _setup),
        web.post("/lab/check-rule", _in_worker(rules.check)),
        web.post("/lab/assist", _in_worker(rules.assist_typing, "typing")),
        web.post("/lab/write-rule", _in_worker(rules.write)),
        web.post("/lab/read-rule", _in_worker(rules.read)),
        web.post("/lab/try-add-ons", _in_worker(rules.try_list, "page_long")),
        web.post("/lab/write-add-on", _in_worker(rules.write_one)),
        web.post("/lab/write-link", _in_worker(links.write)),
        web.post("/lab/read-link", _in_worker(links.read)),
        web.post("/lab/attack", _in_worker(fights.attack)),
        web.post("/lab/odds", _watched(fights.odds, "page")),
        web.post("/lab/encounter", _watched(fights.encounter)),
        web.post("/lab/read-map", _in_worker(fights.system_map)),
        web.post("/lab/creature", _creature),
        web.post("/lab/audit", _audit),
        web.post("/lab/sweep-axes", _in_worker(surveys.axes)),
        web.post("/lab/sweep", _watched(surveys.sweep)),
        web.post("/lab/recording", _recording),
    ]


async def _setup(request: web.Request) -> web.Response:
    return json_response(
        {
            "variants": list(map(rules.offered, variant_rules())),
            "bundled": [rules.offered(rule) for rule in bundled_rules()],
            "shelf": shelf_view(),
            "variant": DEFAULT_VARIANT,
            "samples": [sample(name).reading for name in sample_names()],
            "systems": system_names(),
            "fields": _requiring(CREATURE_FIELDS, "name", "hp"),
            "attack_fields": _requiring(ATTACK_FIELDS, "name"),
            "save_field": SAVE_FIELD,
            "speeds": {armor: {"label": ARMOR_WORDS[armor], "move": move} for armor, move in SPEEDS.items()},
            "measures": MEASURES,
            "limits": {
                "bestiary": MAX_CREATURES,
                "curves": MAX_RULES,
                "rules": MAX_OWN_RULES,
                "beside": MAX_BESIDE,
                "attacks": MAX_ATTACKS,
                "round": MAX_ROUND,
                "side": MAX_SIDE,
                "upload": MAX_UPLOAD_BYTES,
                "recording": MAX_RECORDING_BYTES,
            },
        }
    )


def _requiring(fields: dict[str, Field], *keys: str) -> dict[str, Field]:
    """To the page, a default of None means that a field may be blank."""
    return fields | {key: replace(fields[key], default=UNSET) for key in keys}


def _in_worker(job: Callable[[bytes, str], object], serving: Serving = "page") -> Handler:
    async def handle(request: web.Request) -> web.Response:
        with worker(serving).place():
            return json_response(
                await worker(serving).run(job, await body(request, MAX_REQUEST_BYTES), _source(request))
            )

    return handle


def _watched(job: Callable[[Progress, bytes], object], serving: Serving = "page_long") -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        with worker(serving).place():
            asked = await body(request, MAX_REQUEST_BYTES)
            return await _watch(request, serving, partial(answer_watched, job=job, asked=asked))

    return handle


async def _watch(request: web.Request, serving: Serving, job: Callable[[Progress], bytes]) -> web.StreamResponse:
    return await with_progress(request, lambda progress: worker(serving).watch(progress, job))


async def _audit(request: web.Request) -> web.StreamResponse:
    with worker("page_long").place():
        async with uploaded(request, MAX_UPLOAD_BYTES, "Send less.") as (_, path):
            job = partial(answer_watched, job=surveys.audit, asked=path)
            return await _watch(request, "page_long", job)


async def _creature(request: web.Request) -> web.Response:
    """The text of a map may lead the body."""
    with worker("page").place():
        async with uploaded(request, MAX_UPLOAD_BYTES, "Check that it is the right file.", _lead(request)) as upload:
            job = partial(fights.creature, system=request.query.get("system"), own_map=upload[0])
            return json_response(Raw(await worker("page").run(answer_upload, job, upload[1], _source(request))))


async def _recording(request: web.Request) -> web.StreamResponse:
    """An address is too short for rules, so they lead the body, as JSON of the length that `lead` gives."""
    lead = _lead(request)
    period = checked_json(request.query.get("period", "{}").encode(errors="replace"), Period)
    with worker("page_long").place():
        fix = "Export only the evenings that you want."
        async with uploaded(request, MAX_RECORDING_BYTES, fix, lead) as (asked, path):
            job = partial(fights.recording, asked=asked, path=path, source=_source(request), period=period)
            return await _watch(request, "page_long", job)


def _lead(request: web.Request) -> int:
    lead = as_whole(request.query.get("lead", "0"))
    if lead is None or not 0 <= lead <= MAX_REQUEST_BYTES:
        raise Refusal(ErrorCode.TOO_LARGE, f"The rules are over the limit of {MAX_REQUEST_BYTES:,} bytes. Send fewer.")
    return lead


def _source(request: web.Request) -> str:
    return request.query.get("name", "")[:100] or "The file"
