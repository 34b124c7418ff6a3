"""The WebSocket as an AsyncAPI document, made from the types that its messages are read and written with."""

from importlib.metadata import version
from inspect import getdoc
from typing import get_args

from kingas_client.wire.socket import ClientMessage, ServerMessage
from kingas_server.http.openapi.schemas import Schema, StructSchemas

_ABOUT = """\
One socket follows many tables and makes moves. Send `hello` first. The bodies within the messages are those of
/openapi.json. The server may come to send other types of message, and more members.

A socket counts as one of its caller's streams, and each `move`, `follow` and `ping` as a request of the player that it
is for. The server stops reading one that has 256 moves in flight, and drops one that reads nothing for 10 seconds.

It closes with:

- 1008: no `hello` within 10 seconds, a binary message, or a token that is unknown or revoked. A problem comes first.
- 1009: a message of more than 64 KiB.
- 1012: the node is stopping, or its database was restarted. Connect again.
- 1013: too many sockets or requests, or the database is away. Connect again after the problem's `retry_after_s`.
"""


def describe_socket() -> Schema:
    schemas = StructSchemas()
    # AsyncAPI names each action from the server's side.
    actions = {"receive": get_args(ClientMessage), "send": get_args(ServerMessage)}
    messages = {
        shape.__struct_config__.tag: {"description": getdoc(shape), "payload": schemas.add(shape)}
        for shapes in actions.values()
        for shape in shapes
    }
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "The Kingas WebSocket", "version": version("kingas"), "description": _ABOUT},
        "defaultContentType": "application/json",
        "channels": {"socket": {"address": "/v1/socket", "messages": messages}},
        "operations": {
            action: {
                "action": action,
                "channel": {"$ref": "#/channels/socket"},
                "messages": [
                    {"$ref": f"#/channels/socket/messages/{shape.__struct_config__.tag}"} for shape in shapes
                ],
            }
            for action, shapes in actions.items()
        },
        "components": {
            "schemas": {name: _plain(schema) for name, schema in sorted(schemas.components.items())}
        },
    }


def _plain(schema: Schema) -> Schema:
    """AsyncAPI's discriminator is only the member's name."""
    return schema | {"discriminator": "type"} if "discriminator" in schema else schema
