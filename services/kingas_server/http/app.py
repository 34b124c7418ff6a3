"""The Litestar application: every endpoint, their description, and the pages."""

import re
from typing import Any

from litestar import Litestar, Request
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler
from litestar.response import Response
from litestar.types import ASGIApp

from kingas_server.errors import Denied, malformed, not_found
from kingas_server.http.endpoint import Endpoint
from kingas_server.http.gate import Gate
from kingas_server.http.problems import problem
from kingas_server.http.routes import ENDPOINTS
from kingas_server.http.schema.serving import description
from kingas_server.node import Node
from kingas_server.pages.pages import page_handlers


def create_app(node: Node) -> Gate:
    paths = dict.fromkeys(endpoint.path for endpoint in ENDPOINTS)
    app = Litestar(
        route_handlers=[*(_handler(node, path) for path in paths), description, *page_handlers()],
        exception_handlers={Exception: _as_problem},
        # The schema comes from the endpoints' own types, and the logs are set up already.
        openapi_config=None,
        logging_config=None,
    )
    return Gate(node, app)


def _handler(node: Node, path: str) -> HTTPRouteHandler:
    """One for all of a path's methods, or Litestar's answer to OPTIONS would name only one of them."""
    by_method: dict[Any, Endpoint] = {
        endpoint.method: endpoint for endpoint in ENDPOINTS if endpoint.path == path
    }

    async def handle(request: Request[Any, Any, Any]) -> ASGIApp:
        endpoint = by_method[request.scope["method"]]
        return await endpoint.answer(node, request.scope, request.receive, request.path_params)

    typed_path = re.sub(r"\{(\w+)\}", r"{\1:str}", path)
    return HTTPRouteHandler(typed_path, http_method=list(by_method), status_code=200)(handle)


def _as_problem(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    headers: dict[str, str] = {}
    if isinstance(error, HTTPException) and error.status_code < 500:
        headers |= error.headers or {}
        error = {
            404: not_found("route"),
            405: Denied(405, "method_not_allowed", f"This route does not take {request.scope['method']}."),
        }.get(error.status_code) or malformed(error.detail)
    reply = problem(error)
    return Response(
        reply.body, status_code=reply.status, media_type="application/problem+json", headers=headers
    )
