"""Writes the JavaScript client's types and routes from the OpenAPI document: `python -m tests.pages.generate`."""

import json
import re
from pathlib import Path

import kingas_client
from tests.api.front.snapshot import current

PACKAGE = Path(kingas_client.__file__).parent / "js"
HEAD = """\
// Made from /openapi.json by `python -m tests.pages.generate`. Do not edit.
// biome-ignore-all format: one line for each member keeps the changes small.
"""
ONE_OF = """\
/** A union on which a member of any choice can be read, as in `move.card`. */
type OneOf<T, All = T> = T extends unknown ? T & { [K in Exclude<Keys<All>, keyof T>]?: undefined } : never;
type Keys<T> = T extends unknown ? keyof T : never;
"""
SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
# The client has these two names for other things.
RENAMED = {"Seat": "SeatNumber", "Problem": "ProblemBody"}


def type_of(schema):
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return RENAMED.get(name, name)
    if "const" in schema or "enum" in schema:
        return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " | ".join(map(type_of, choices))
    if "prefixItems" in schema:
        return f"[{', '.join(map(type_of, schema['prefixItems']))}]"
    if schema.get("type") == "array":
        item = type_of(schema.get("items", {}))
        return f"({item})[]" if " | " in item else f"{item}[]"
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        return f"Record<string, {type_of(values)}>" if values else "object"
    return SCALARS[schema["type"]] if "type" in schema else "unknown"


def comment(described, indent=""):
    text = " ".join(described.get("description", "").replace("*/", "* /").split())
    return f"{indent}/** {text} */\n" if text else ""


def declaration(name, schema):
    name = RENAMED.get(name, name)
    if name == "Move":
        return f"{comment(schema)}export type Move = OneOf<{type_of(schema)}>;\n"
    if not schema.get("properties"):
        return f"{comment(schema)}export type {name} = {type_of(schema)};\n"
    members = "".join(
        f"{comment(it, '  ')}  {member}{'' if member in schema.get('required', ()) else '?'}: {type_of(it)};\n"
        for member, it in schema["properties"].items()
    )
    return f"{comment(schema)}export interface {name} {{\n{members}}}\n"


def camel(name):
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def parameters(operation):
    """The path's values, then the body, then one object with the query and the idempotency key."""
    given = operation["parameters"]
    listed = [f"{camel(it['name'])}: {type_of(it['schema'])}" for it in given if it["in"] == "path"]
    if body := operation.get("requestBody"):
        content = body["content"].get("application/json")
        listed.append(
            f"body{'' if body['required'] else '?'}: {type_of(content['schema']) if content else 'Blob'}"
        )
    query = [it for it in given if it["in"] == "query"]
    options = [
        f"{it['name']}: {type_of(it['schema'])}"
        if it["required"]
        else f"{it['name']}?: {type_of(it['schema'])} | null"
        for it in query
    ]
    options += ["idempotencyKey?: string" for it in given if it["name"] == "Idempotency-Key"]
    if options:
        listed.append(
            f"options{'' if any(it['required'] for it in query) else '?'}: {{ {'; '.join(options)} }}"
        )
    return ", ".join(listed)


def files(document):
    schemas = document["components"]["schemas"]
    routes, methods, raw = [], [], []
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            content = next(iter(operation["responses"].values())).get("content", {})
            if not path.startswith("/v1/") or "text/event-stream" in content:
                continue
            name, taken = camel(operation["operationId"]), parameters(operation)
            answer = (
                type_of(content["application/json"]["schema"]) if "application/json" in content else "null"
            )
            route = [method.upper(), path.removeprefix("/v1")] + ["body"] * ("requestBody" in operation)
            route[0] = "RAW" if content and "application/json" not in content else route[0]
            routes.append(f'  {name}: "{" ".join(route)}",\n')
            if "application/json" in content or not content:
                methods.append(f"{comment(operation, '  ')}  {name}({taken}): Promise<{answer}>;\n")
            if method == "get":
                raw.append(f"  {name}({taken}): Promise<Response>;\n")
            if answer.endswith("Page"):
                items = type_of(schemas[answer]["properties"]["items"])
                every = re.sub("^(list|get)", "all", name)
                routes.append(f'  {every}: "ALL {route[1]}",\n')
                methods.append(f"  {every}({taken}): Promise<{items}>;\n")
    types = [
        HEAD,
        ONE_OF,
        "/** A method for each route. A list has two: `list…` gives one page, and `all…` every item. */\n"
        f"export interface Methods {{\n{''.join(methods)}}}\n",
        f"/** The server's very bytes, as for a file to save. */\nexport interface Raw {{\n{''.join(raw)}}}\n",
        *(declaration(name, schema) for name, schema in schemas.items()),
    ]
    return {
        PACKAGE / "types.d.ts": "\n".join(types),
        PACKAGE / "routes.js": f"{HEAD}\nexport const ROUTES = {{\n{''.join(routes)}}};\n",
    }


if __name__ == "__main__":
    for file, text in files(current()).items():
        file.write_text(text)
