"""msgspec's JSON Schemas, reshaped for code generators.

A type reads differently in each direction. In a request, a member with a default may be left out and an
unknown one is refused. In a response every member is there, and later releases may add more.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct, inspect, json
from msgspec.structs import astuple

from kingas_domain.cards import Cards
from kingas_domain.games.deal import Hands
from kingas_domain.partija.view import Row, RowsView
from kingas_server.http.inputs import LARGEST_NUMBER
from kingas_server.http.schema.names import ALIASES, MOVES, component_name

Schema = dict[str, Any]

PREFIX = "#/components/schemas/"
NULL = {"type": "null"}


class PrivateCards(Struct):
    """The cards that this event dealt to the caller. Only in the list of events and the stream; not hashed."""

    cards: Cards


class HandsSecret(Struct):
    """The new cards by seat. Only in a record, once the deal is scored or voided; `sealed` is its hash."""

    salt: str
    hands: Hands


class ReasonSecret(Struct):
    """Only in a record, if the caller may read it and it has not been erased; `sealed` is its hash."""

    salt: str
    reason: str


# Members that routes splice into an event's stored bytes, and so no Python type has.
_SPLICED: dict[str, dict[str, type]] = {
    "CardsDealtEvent": {"private": PrivateCards, "secret": HandsSecret},
    "DisputeOpenedEvent": {"secret": ReasonSecret},
    "DisputeRuledEvent": {"secret": ReasonSecret},
}


def ref(name: str) -> Schema:
    return {"$ref": PREFIX + name}


def rewrite(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A copy with `change` applied to every schema within, from the inside out."""
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword == "properties":
            copy[keyword] = {name: rewrite(member, change) for name, member in value.items()}
        elif keyword in ("anyOf", "oneOf", "prefixItems"):
            copy[keyword] = [rewrite(member, change) for member in value]
        elif keyword in ("items", "additionalProperties") and isinstance(value, dict):
            copy[keyword] = rewrite(value, change)
    return change(copy)


class Components:
    """Collects the named schemas of all that is passed to `response`, `request` and `parameters`."""

    def __init__(self) -> None:
        self.schemas: dict[str, Schema] = {}
        self._aliases = dict(zip(ALIASES, _generate(ALIASES.values())[0], strict=True))
        self.response(ALIASES["Event"])
        for event, members in _SPLICED.items():
            spliced = {name: self.response(shape) for name, shape in members.items()}
            self.schemas[event]["properties"] |= spliced
        # A map, because openapi-python-client makes code that fails from a member named `D`.
        self.schemas["RowsView"] = self.response(dict[str, Row | None]) | {
            "description": "The four rows by suit: `S`, `H`, `D` and `C`. A row is null until its jack is laid.",
            "propertyNames": {"enum": list(RowsView.__struct_fields__)},
            "minProperties": 4,
        }

    def response(self, shape: Any) -> Schema:
        [schema], classes = _generate([shape])
        sparse = {component_name(name) for name in _omitting_defaults(inspect.type_info(shape))}
        for name, component in classes.items():
            if name not in self.schemas:
                self.schemas[name] = self._as_response(component, sparse=name in sparse)
        return self.named(schema)

    def request(self, shape: Any) -> Schema:
        """Call this after every `response`: a class that is used both ways gets a twin, such as `NewRules`."""
        [schema], classes = _generate([shape])
        # A front end posts back a move that it was given, so those keep one name.
        own = {name: component for name, component in classes.items() if name not in MOVES.values()}
        twins = {
            name: f"New{name}"
            for name in own
            if "additionalProperties" not in self.schemas.get(name, own[name])
        }

        def for_request(part: Schema) -> Schema:
            name = part.get("$ref", "").removeprefix(PREFIX)
            return _default_in_words(part | ref(twins[name]) if name in twins else part)

        for name, component in own.items():
            self.schemas[twins.get(name, name)] = self.named(rewrite(component, for_request))
        return rewrite(schema, for_request)

    def parameters(self, query: Any) -> Iterator[tuple[str, Schema, bool]]:
        """Each member of a query with its schema, and whether it is required."""
        [schema], classes = _generate([query])
        component = self.named(classes[schema["$ref"].removeprefix(PREFIX)])
        for name, member in component["properties"].items():
            # A query has no null: the parameter is left out instead.
            if NULL in member.get("anyOf", ()):
                [member] = [option for option in member["anyOf"] if option != NULL]
            yield name, member, name in component.get("required", ())

    def named(self, schema: Schema) -> Schema:
        return rewrite(schema, self._name_alias)

    def _name_alias(self, part: Schema) -> Schema:
        for name, alias in self._aliases.items():
            if _without(part, "default", "description") == _without(alias, "description"):
                # A range of numbers is a seat only if it says so.
                if part.get("type") == "integer" and part.get("description") != alias["description"]:
                    continue
                self.schemas[name] = alias
                return ref(name) | {key: value for key, value in part.items() if alias.get(key) != value}
        return part

    def _as_response(self, component: Schema, *, sparse: bool) -> Schema:
        component = self.named(rewrite(component, lambda part: _without(part, "default")))
        required = component.get("required", []) if sparse else list(component["properties"])
        return _without(component, "additionalProperties") | {"required": required}


def _generate(shapes: Iterable[Any]) -> tuple[list[Schema], dict[str, Schema]]:
    schemas, classes = json.schema_components(shapes, ref_template="{name}")
    named = {component_name(name): rewrite(component, _tidy) for name, component in classes.items()}
    return [rewrite(schema, _tidy) for schema in schemas], named


def _tidy(part: Schema) -> Schema:
    part = _without(part, "title")
    if "$ref" in part:
        part |= ref(component_name(part["$ref"]))
    if "discriminator" in part:
        mapping = {tag: PREFIX + component_name(to) for tag, to in part["discriminator"]["mapping"].items()}
        part |= {"oneOf": part.pop("anyOf"), "discriminator": {"propertyName": "type", "mapping": mapping}}
    if (values := part.get("enum")) and all(isinstance(value, str) for value in values):
        part = {"type": "string", **part}
        if len(values) == 1:
            part = _without(part, "enum") | {"const": values[0]}
    if part.get("type") == "integer" and part.get("maximum", 2**53) > LARGEST_NUMBER:
        # Generators for typed languages would otherwise take 32 bits, which amounts outgrow.
        part["format"] = "int64"
    if "pattern" in part:
        # What Python spells `\Z`, JavaScript spells `$`.
        part["pattern"] = part["pattern"].replace(r"\Z", "$")
    return _without(part, "required") if part.get("required") == [] else part


def _default_in_words(part: Schema) -> Schema:
    """openapi-typescript takes a member with a `default` to be required."""
    if part.get("default") in (None, "") or isinstance(part["default"], dict):
        return _without(part, "default")
    words = f"{part.get('description', '')} Default: `{json.encode(part['default']).decode()}`."
    return _without(part, "default") | {"description": words.strip()}


def _without(schema: Schema, *keywords: str) -> Schema:
    return {key: value for key, value in schema.items() if key not in keywords}


def _omitting_defaults(info: object) -> Iterator[str]:
    """The classes within a type that leave out members which have their default."""
    if (
        isinstance(info, inspect.StructType)
        and isinstance(info.cls, type)
        and info.cls.__struct_config__.omit_defaults
    ):
        yield info.cls.__name__
    if isinstance(info, inspect.Type | inspect.Field | tuple):
        for part in info if isinstance(info, tuple) else astuple(info):
            yield from _omitting_defaults(part)
