"""The Litestar application: every feature's routes, and what is injected into them."""

from functools import partial
from itertools import chain
from typing import Any

from litestar import Litestar, Request, Response
from litestar.config.cors import CORSConfig
from litestar.datastructures import CacheControlHeader, State
from litestar.di import Provide

from kingas_domain.club.state import Club
from kingas_server import policy
from kingas_server.accounts.routes import keys, own_account, players, sign_ins
from kingas_server.analysis import routes as analysis
from kingas_server.books.routes import ledger, payments, trees
from kingas_server.clubs.routes import clubs, members
from kingas_server.clubs.routes import keys as club_keys
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.disputes import routes as disputes
from kingas_server.http.admission import Admission, address_of
from kingas_server.http.fast_path import FastPath
from kingas_server.http.head import HeadAsGet, allow_header
from kingas_server.http.idempotency import provide_key
from kingas_server.http.openapi.routes import description_handler
from kingas_server.http.pages import page_handler
from kingas_server.http.problems import handle_exception
from kingas_server.http.request_log import RequestLog
from kingas_server.http.requests import LARGEST_BODY, StrictRequest, check_request
from kingas_server.live import routes as live
from kingas_server.node import Node
from kingas_server.notices import routes as notices
from kingas_server.operations import routes as operations
from kingas_server.routing.parameters import ClubInQuery, Cursor, Limit
from kingas_server.screening import routes as screening
from kingas_server.sheets import routes as sheets
from kingas_server.socket.endpoint import serve_socket
from kingas_server.socket.session import SocketParts
from kingas_server.statements.routes import banks, statements
from kingas_server.tables.routes import leaving, playing, records, replay, scoreboards, seating
from kingas_server.webhooks import routes as webhooks

# The API by tag. A generated client has a namespace for each, and /docs a chapter.
API = {
    "players": players.HANDLERS,
    "accounts": [*sign_ins.HANDLERS, *own_account.HANDLERS],
    "tables": seating.HANDLERS,
    "playing": [*playing.HANDLERS, *leaving.HANDLERS],
    "following": live.HANDLERS,
    "notices": notices.HANDLERS,
    "webhooks": webhooks.HANDLERS,
    "scoreboards": scoreboards.HANDLERS,
    "replay": replay.HANDLERS,
    "analysis": analysis.HANDLERS,
    "records": records.HANDLERS,
    "disputes": disputes.HANDLERS,
    "money": [*ledger.HANDLERS, *trees.HANDLERS, *payments.HANDLERS],
    "clubs": [*clubs.HANDLERS, *members.HANDLERS, *club_keys.HANDLERS],
    "screening": screening.HANDLERS,
    "sheets": [*sheets.HANDLERS, disputes.dispute_sheet, ledger.audit_sheet],
    "statements": [*statements.HANDLERS, *banks.HANDLERS],
    "keys": keys.HANDLERS,
    "operations": operations.HANDLERS,
}
# A handler names the attributes of the node that it needs, and is given those alone.
_PARTS = (
    "actors",
    "analyses",
    "audits",
    "bank_accounts",
    "bank_bookings",
    "bank_files",
    "closings",
    "club_keys",
    "club_office",
    "clubs",
    "database",
    "departures",
    "devices",
    "disputes",
    "doctor",
    "following",
    "frontends",
    "health",
    "hub",
    "identities",
    "inboxes",
    "keys",
    "leaving",
    "ledger",
    "limits",
    "link_codes",
    "log",
    "luck",
    "members",
    "notice_streams",
    "notices",
    "open_signup",
    "own_data",
    "paper",
    "partijas",
    "passkeys",
    "passwords",
    "payments",
    "players",
    "playing",
    "public_url",
    "push_subscriptions",
    "records",
    "rematches",
    "replays",
    "revoke_any_key",
    "scoreboards",
    "screenings",
    "seating",
    "sheets",
    "sign_ins",
    "signer",
    "site",
    "sources",
    "standings",
    "statements",
    "transfers",
    "trees",
    "webhooks",
)


def _part(name: str) -> Provide:
    async def provide(state: State) -> Any:
        return getattr(state.node, name)

    return Provide(provide)


async def _caller(request: Request[Caller, Any, Any]) -> Caller:
    return request.user


async def _address(request: Request[Any, Any, Any], state: State) -> str:
    return address_of(request.scope, state.node.settings.trusted_proxies)


async def _site_url(request: Request[Any, Any, Any], state: State) -> str:
    """Where the caller finds the pages. The headers are believed, so this is only for an answer to that caller."""
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else "http"
    return state.node.public_url or f"{scheme}://{request.headers.get('host', 'localhost')[:260]}"


async def _user_agent(request: Request[Any, Any, Any]) -> str | None:
    return "".join(filter(str.isprintable, request.headers.get("user-agent", "")[:200])) or None


async def _club(request: Request[Caller, Any, Any], state: State, club_id: ClubInQuery = None) -> Club | None:
    club: Club | None = await state.node.clubs.load(club_id)
    policy.clubs.see_club(request.user, club)
    return club


async def _book(request: Request[Caller, Any, Any], state: State, club_id: ClubInQuery = None) -> Club | None:
    """Like `club`, but also for a former member who has an account in its book."""
    club: Club | None = await state.node.ledger.club_for(request.user, club_id)
    return club


async def _paging(after: Cursor = None, limit: Limit = 100) -> Paging:
    return Paging(after, limit)


def dependencies() -> dict[str, Provide]:
    of_the_request: dict[str, Any] = {
        "caller": _caller,
        "address": _address,
        "site_url": _site_url,
        "user_agent": _user_agent,
        "club": _club,
        "book": _book,
        "paging": _paging,
        "key": provide_key,
    }
    return {name: _part(name) for name in _PARTS} | {name: Provide(it) for name, it in of_the_request.items()}


def create_app(node: Node) -> FastPath:
    proxies, origins = node.settings.trusted_proxies, sorted(node.settings.cors_origins)
    admission = Admission(node.identities, node.limits, proxies)
    sockets = SocketParts(admission, node.hub, node.identities, node.metrics, node.playing, node.following)
    cors = CORSConfig(
        allow_origins=origins,
        allow_methods=["GET", "HEAD", "POST", "PUT", "DELETE"],
        allow_headers=[
            "authorization",
            "content-type",
            "idempotency-key",
            "if-none-match",
            "kingas-proof",
            "last-event-id",
        ],
        expose_headers=[
            "content-disposition",
            "date",
            "etag",
            "kingas-behind-s",
            "retry-after",
            "x-request-id",
        ],
        max_age=7200,
    )
    app = Litestar(
        [
            *chain(*API.values()),
            description_handler(API, dependencies),
            page_handler(),
        ],
        state=State({"node": node}),
        dependencies=dependencies(),
        middleware=[admission],
        request_class=StrictRequest,
        request_max_body_size=LARGEST_BODY,
        before_request=_before_request,
        exception_handlers={Exception: handle_exception},
        cors_config=cors if origins else None,
        cache_control=CacheControlHeader(no_store=True),
        # The document is made apart, when it is first asked for, and the logs are set up already.
        openapi_config=None,
        logging_config=None,
    )
    logged = RequestLog(HeadAsGet(app), node.metrics, proxies)
    return FastPath(logged, admission, node.playing.make_move, cors, partial(serve_socket, sockets, proxies))


async def _before_request(request: Request[Any, Any, Any]) -> Response[None] | None:
    if request.method == "OPTIONS":
        # Litestar's own answer names only the methods of the first handler that a path was given.
        route = next(
            route for route in request.app.routes if route.path_format == request.scope["path_template"]
        )
        return Response(None, status_code=204, headers=allow_header(list(route.methods)))
    await check_request(request)
    return None
