"""What in a new OpenAPI document would break a client written against an old one."""

NULL = {"type": "null"}
LOWER_BOUNDS, UPPER_BOUNDS = ("minimum", "minLength", "minItems"), ("maximum", "maxLength", "maxItems")


def operations(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}", operation


def breaking_changes(old, new):
    return list(_Comparison(old, new).documents())


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new
        self.seen = set()

    def documents(self):
        current = dict(operations(self.new))
        for route, operation in operations(self.old):
            if route in current:
                yield from self.operations(route, operation, current[route])
            else:
                yield f"{route} is gone"

    def operations(self, route, old, new):
        for key in ("operationId", "tags"):
            if old[key] != new[key]:
                yield f"{route}: {key} has changed"
        if set(old["x-roles"]) - set(new["x-roles"]) or new.get("security") not in (
            None,
            old.get("security"),
        ):
            yield f"{route} admits fewer callers"
        yield from self.schemas(route, _inputs(old), _inputs(new), sent=True)
        for status, response in old["responses"].items():
            where, now = f"{route} {status}", new["responses"].get(status)
            if now is None:
                yield f"{where} is gone"
                continue
            for code in set(response.get("x-codes", ())) - set(now.get("x-codes", ())):
                yield f"{where}: the code {code} is gone"
            yield from self.schemas(where, _outputs(response), _outputs(now), sent=False)

    def schemas(self, where, old, new, *, sent):
        """What a client sends may only become looser. What it gets may gain members, options and values."""
        (old, was_nullable), (new, nullable) = _split_null(old), _split_null(new)
        if was_nullable != nullable and was_nullable == sent:
            yield f"{where} {'no longer takes' if sent else 'may now be'} null"
        for key in ("$ref", "type", "const", "format", "default"):
            if old.get(key) != new.get(key):
                yield f"{where}: {key} has changed"
                return
        if "$ref" in old and (old["$ref"], sent) not in self.seen:
            self.seen.add((old["$ref"], sent))
            name = old["$ref"].rpartition("/")[2]
            pair = (document["components"]["schemas"][name] for document in (self.old, self.new))
            yield from self.schemas(name, *pair, sent=sent)
        yield from _bounds(where, *((old, new) if sent else (new, old)))
        if set(old.get("enum", ())) - set(new.get("enum", ())) or (
            sent and "enum" in new and "enum" not in old
        ):
            yield f"{where} has lost values"
        for option in old.get("oneOf", []) + old.get("anyOf", []):
            if option in new.get("oneOf", []) + new.get("anyOf", []):
                yield from self.schemas(where, option, option, sent=sent)
            else:
                yield f"{where} has lost the option {option}"
        for key in ("items", "additionalProperties"):
            if isinstance(old.get(key), dict):
                yield from self.schemas(f"{where}[]", old[key], new.get(key) or {}, sent=sent)
        yield from self.members(where, old, new, sent=sent)

    def members(self, where, old, new, *, sent):
        for name, member in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                yield from self.schemas(f"{where}.{name}", member, new["properties"][name], sent=sent)
            else:
                yield f"{where}.{name} is gone"
        before, after = set(old.get("required", ())), set(new.get("required", ()))
        for name in sorted(after - before if sent else before - after):
            yield f"{where}.{name} {'is now required' if sent else 'may now be missing'}"


def _bounds(where, values, allowed):
    """Whether all that `values` describes still lies within `allowed`."""
    for key in (*LOWER_BOUNDS, *UPPER_BOUNDS, "pattern"):
        if key not in allowed or values.get(key) == allowed[key]:
            continue
        if key not in values or key == "pattern" or (values[key] < allowed[key]) == (key in LOWER_BOUNDS):
            yield f"{where}: {key} has changed"


def _split_null(schema):
    options = schema.get("anyOf", [])
    if NULL not in options:
        return schema, False
    rest = [option for option in options if option != NULL]
    return rest[0] if len(rest) == 1 else {"anyOf": rest}, True


def _inputs(operation):
    """An operation's parameters and body, as the members of one object."""
    given = {f"{each['in']} {each['name']}": each for each in operation["parameters"]}
    if body := operation.get("requestBody"):
        given["body"] = body | next(iter(body["content"].values()))
    return {
        "properties": {name: each["schema"] for name, each in given.items()},
        "required": [name for name, each in given.items() if each.get("required")],
    }


def _outputs(response):
    described = response.get("content", {}) | response.get("headers", {})
    return {
        "properties": {name: each["schema"] for name, each in described.items()}
        | response.get("x-messages", {})
    }
