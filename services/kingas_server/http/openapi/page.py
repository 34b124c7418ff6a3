"""The OpenAPI document as one page of plain HTML, which needs no script and no internet."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from msgspec.json import encode

from kingas_server import policy
from kingas_server.http.openapi.schemas import PREFIX, Schema

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The Kingas API</title>
<link rel="icon" href="/static/icon.svg" type="image/svg+xml">
<link rel="stylesheet" href="/static/css/base.css">
<link rel="stylesheet" href="/docs/style.css">
<nav aria-label="Operations"><a class="brand" href="/"><img src="/static/icon.svg" alt="">Kingas</a>{contents}</nav>
<main class="paper">
<header><h1>The Kingas API</h1>{about}
<p>Generate a client from <a href="/openapi.json">/openapi.json</a>;
<a href="/asyncapi.json">/asyncapi.json</a> describes the WebSocket. Send a token as
<code>Authorization: Bearer TOKEN</code>. A <b class="required">*</b> marks what is always there, or must be given.
</header>
{chapters}
<h2 id="errors">Errors</h2>
<section>{errors}</section>
<h2 id="schemas">Schemas</h2>
{schemas}
</main>
</html>
"""

Operation = tuple[str, str, Schema]


def render(document: Schema) -> str:
    by_tag: dict[str, list[Operation]] = {tag["name"]: [] for tag in document["tags"]}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            by_tag[operation["tags"][0]].append((method, path, operation))
    schemas, contents, chapters = document["components"]["schemas"], "", ""
    for tag, operations in by_tag.items():
        links = (
            f'<li><a href="#{it["operationId"]}">{_method(m)}{it["summary"]}</a>' for m, _, it in operations
        )
        contents += f'<h2><a href="#{tag}">{tag.capitalize()}</a></h2><ul>{"".join(links)}</ul>'
        chapters += f'<h2 id="{tag}">{tag.capitalize()}</h2>'
        chapters += "".join(_operation(*operation, schemas) for operation in operations)
    return _PAGE.format(
        contents=contents + '<h2><a href="#errors">Errors</a></h2><h2><a href="#schemas">Schemas</a></h2>',
        about=_paragraphs(document["info"]["description"]),
        chapters=chapters,
        errors=_table("", (_error(code, about) for code, about in document["x-error-codes"].items())),
        schemas="".join(_schema(name, schema) for name, schema in schemas.items()),
    )


def _method(method: str) -> str:
    return f'<b class="method {method}">{method.upper()}</b>'


def _operation(method: str, path: str, operation: Schema, schemas: Schema) -> str:
    name, roles = operation["operationId"], operation["x-roles"]
    who = (
        "anyone, also without a token" if len(roles) == len(policy.server.anyone.roles) else ", ".join(roles)
    )
    html = f'<section id="{name}"><h3>{_method(method)}<code>{escape(path)}</code><small>{name}</small></h3>'
    html += f'{_paragraphs(operation["description"])}<p class="hint">For: {who}.</p>'
    given = (
        _member(it["name"], it["schema"], it.get("required", False), it.get("description"), it["in"])
        for it in operation["parameters"]
    )
    html += _table("Parameters", given)
    if json_body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
        body = json_body["schema"]
        shape = schemas[body["$ref"].removeprefix(PREFIX)]
        html += _table(f"Body: {_type(body)}", _members(shape)) + _paragraphs(shape.get("description", ""))
    return html + _table("Answers", _answers(operation["responses"])) + "</section>\n"


def _answers(responses: Schema) -> Iterator[str]:
    common = []
    for status, response in responses.items():
        if not (codes := response.get("x-codes")):
            shapes = [
                _type(body["schema"]) if media == "application/json" else f"<code>{media}</code>"
                for media, body in response.get("content", {}).items()
            ]
            shapes += [_type(message) for message in response.get("x-messages", {}).values()]
            yield f'<th class="gain">{status}<td>{", ".join(shapes)}<td>{_prose(response["description"])}'
        elif status in ("409", "422") or (status == "403" and len(codes) > 1):
            yield f'<th class="loss">{status}<td>{_link("Problem")}<td>{_codes(codes)}'
        else:
            common.append(f"{status}&nbsp;{_codes(codes)}")
    yield f'<th>also<td>{_link("Problem")}<td class="hint">{" · ".join(common)}'


def _codes(codes: Iterable[str]) -> str:
    return ", ".join(f'<a href="#error-{code}">{code}</a>' for code in codes)


def _error(code: str, about: Schema) -> str:
    statuses = ", ".join(map(str, about["statuses"]))
    return f'<th id="error-{code}">{code}<td>{statuses}<td>{_prose(about["description"])}'


def _schema(name: str, schema: Schema) -> str:
    html = f'<section id="{name}"><h3><code>{name}</code></h3>{_paragraphs(schema.get("description", ""))}'
    if "discriminator" in schema:
        options = schema["discriminator"]["mapping"].items()
        html += _table(
            "One of these, by its type", (f"<th>{tag}<td>{_type({'$ref': to})}" for tag, to in options)
        )
    elif "properties" in schema:
        html += _table("", _members(schema))
    else:
        html += f'<p>{_type(schema)} <span class="hint">{_bounds(schema)}</span></p>'
    return html + "</section>\n"


def _members(schema: Schema) -> Iterator[str]:
    for name, member in schema["properties"].items():
        yield _member(name, member, name in schema.get("required", ()))


def _member(name: str, schema: Schema, required: bool, about: str | None = None, place: str = "") -> str:
    inner = {**schema.get("anyOf", [{}])[0], **schema}
    notes = [
        f"In the {place}." if place else "",
        _prose(about or inner.get("description", "")),
        _bounds(inner),
    ]
    star = '<b class="required">*</b>' if required else ""
    return f"<th>{escape(name)}{star}<td>{_type(schema)}<td>{' '.join(filter(None, notes))}"


def _table(caption: str, rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}" for row in rows)
    return f"<table>{caption and f'<caption>{caption}</caption>'}{body}</table>" if body else ""


def _link(name: str) -> str:
    return f'<a href="#{name}">{name}</a>'


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        return _link(schema["$ref"].removeprefix(PREFIX))
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return " | ".join(f"<code>{escape(encode(value).decode())}</code>" for value in values)
    if "items" in schema:
        inner, length = _type(schema["items"]), schema.get("maxItems")
        exact = length if length is not None and length == schema.get("minItems") else ""
        return f"({inner})[{exact}]" if "anyOf" in schema["items"] else f"{inner}[{exact}]"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"map of {_type(values)}"
    return str(
        schema.get("format", "string") if schema.get("type") == "string" else schema.get("type", "any")
    )


def _bounds(schema: Schema) -> str:
    notes = []
    if "maximum" in schema:
        notes.append(f"From {schema.get('minimum', 0):,} to {schema['maximum']:,}.")
    if "maxLength" in schema:
        notes.append(f"At most {schema['maxLength']:,} characters.")
    if "pattern" in schema and "description" not in schema and "maxLength" not in schema:
        notes.append(f"Matches `{schema['pattern']}`.")
    if "default" in schema:
        notes.append(f"Default: `{encode(schema['default']).decode()}`.")
    return _prose(" ".join(notes))


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{_prose(paragraph)}</p>" for paragraph in text.split("\n\n") if paragraph)
