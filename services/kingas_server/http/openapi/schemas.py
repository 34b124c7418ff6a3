"""The schemas of bodies. msgspec reads and writes the bodies, so it describes them too, and Litestar refers to that.

In a request, a member with a default may be left out and an unknown one is refused. In a response every member
is there, and later releases may add more.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, get_origin

from litestar.openapi.spec import Reference
from litestar.openapi.spec import Schema as LitestarSchema
from litestar.plugins import OpenAPISchemaPlugin
from litestar.typing import FieldDefinition
from msgspec import UNSET, Struct, inspect, json, structs
from msgspec.structs import astuple

from kingas_client.wire.common import Problem
from kingas_client.wire.inputs import LARGEST_NUMBER, Input
from kingas_domain.cards import Cards
from kingas_domain.games.deal import Hands
from kingas_domain.partija.view import Row, RowsView
from kingas_server.http.openapi.names import ALIASES, component_name

Schema = dict[str, Any]

PREFIX = "#/components/schemas/"
NULL = {"type": "null"}


class PrivateCards(Struct):
    """The cards that this event dealt to the caller. Only in the list of events and the stream; not hashed."""

    cards: Cards


class HandsSecret(Struct):
    """The new cards by seat. Only in a record, once the deal is over; `sealed` is its hash."""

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
    "RemarkAddedEvent": {"secret": ReasonSecret},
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


class StructSchemas(OpenAPISchemaPlugin):
    """Collects the components that Litestar comes across. Its own schemas of a union have no discriminator."""

    def __init__(self) -> None:
        self.components: dict[str, Schema] = {}
        self._aliases = dict(zip(ALIASES, _generate(ALIASES.values())[0], strict=True))
        for shape in (Problem, ALIASES["Event"]):
            self.add(shape)
        for event, members in _SPLICED.items():
            self.components[event]["properties"] |= {name: self.add(shape) for name, shape in members.items()}
        # A map, because openapi-python-client makes code that fails from a member named `D`.
        self.components["RowsView"] = self.add(dict[str, Row | None]) | {
            "description": "The four rows by suit: `S`, `H`, `D` and `C`. A row is null until its jack is laid.",
            "propertyNames": {"enum": list(RowsView.__struct_fields__)},
            "minProperties": 4,
        }

    def is_plugin_supported_field(self, field_definition: FieldDefinition) -> bool:
        return field_definition.is_subclass_of(Struct)

    def to_openapi_schema(self, field_definition: FieldDefinition, schema_creator: Any) -> LitestarSchema:
        # Litestar takes only a schema from a plugin, so the reference is wrapped in one until `finish`.
        return LitestarSchema(all_of=[Reference(self.add(field_definition.annotation)["$ref"])])

    def finish(self, schema: Schema) -> Schema:
        """Litestar's schema of a body or a parameter, in the same style as the components."""
        if "allOf" in schema:
            return dict(schema["allOf"][0])
        # A parameter has no null: it is left out instead.
        [option] = [option for option in schema.get("oneOf", [{}]) if option != NULL]
        schema = _without(schema, "oneOf") | option
        if schema.get("type") == "integer":
            # Litestar drops a minimum of 0 from an optional parameter.
            schema.setdefault("minimum", 0)
        if "enum" in schema:
            schema |= {"type": "string", "enum": sorted(filter(None, schema["enum"]))}
        return self._name_alias(schema)

    def add(self, shape: Any) -> Schema:
        [schema], components = _generate([shape])
        classes = {cls.__name__: cls for cls in _classes(inspect.type_info(shape))}
        for name, component in components.items():
            if component_name(name) not in self.components:
                styled = (
                    _as_request(component)
                    if issubclass(cls := classes.get(name.partition("_")[0], Struct), Input)
                    else _as_response(component, cls)
                )
                self.components[component_name(name)] = rewrite(styled, self._name_alias)
        return rewrite(schema, self._name_alias)

    def _name_alias(self, part: Schema) -> Schema:
        for name, alias in self._aliases.items():
            if _without(part, "default", "description") == _without(alias, "description"):
                # A range of numbers is a seat only if it says so.
                if part.get("type") == "integer" and part.get("description") != alias["description"]:
                    continue
                self.components[name] = alias
                return ref(name) | {key: value for key, value in part.items() if alias.get(key) != value}
        return part


def _as_request(component: Schema) -> Schema:
    return rewrite(component, _default_in_words)


def _as_response(component: Schema, cls: type[Struct]) -> Schema:
    component = _without(rewrite(component, lambda part: _without(part, "default")), "additionalProperties")
    if cls.__struct_config__.omit_defaults:
        return component
    unset = {field.encode_name for field in structs.fields(cls) if field.default is UNSET}
    return component | {"required": [name for name in component["properties"] if name not in unset]}


def _generate(shapes: Iterable[Any]) -> tuple[list[Schema], dict[str, Schema]]:
    schemas, classes = json.schema_components(shapes, ref_template="{name}")
    named = {name: rewrite(component, _tidy) for name, component in classes.items()}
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


def _classes(info: object) -> Iterator[type[Struct]]:
    """The classes within a type."""
    if isinstance(info, inspect.StructType):
        yield get_origin(info.cls) or info.cls
    if isinstance(info, inspect.Type | inspect.Field | tuple):
        for part in info if isinstance(info, tuple) else astuple(info):
            yield from _classes(part)
