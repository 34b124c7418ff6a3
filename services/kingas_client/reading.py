"""Reading the answer of a newer server into this release's types.

The stored types inside views and events refuse whatever they do not know, as a node and a verifier must. A client
must not, so an answer that fails the strict reading is built here member by member.
"""

from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import ValidationError, convert
from msgspec import inspect as types

from kingas_client.errors import ClientError

T = TypeVar("T")

_SCALARS: dict[type[types.Type], tuple[type, ...]] = {
    types.NoneType: (type(None),),
    types.BoolType: (bool,),
    types.IntType: (int,),
    types.FloatType: (float, int),
    types.StrType: (str,),
}
_described = cache(types.type_info)


class _Misfit(Exception):
    """A value is of another JSON type than its member's, or is missing."""


class _UnknownTag(_Misfit):
    """An event or a move of a new type. The nearest list leaves it out, or the nearest optional member is None."""


def read(kind: type[T], answer: object) -> T:
    """`answer` is parsed JSON. Raises ClientError if it is no `kind`."""
    with suppress(ValidationError):
        return convert(answer, kind)
    try:
        return cast(T, _build(_described(cast(Any, kind)), answer, "$"))
    except _Misfit as misfit:
        raise ClientError(f"The server's answer cannot be read: {misfit}") from None


def _build(kind: types.Type, value: Any, at: str) -> Any:
    match kind:
        case types.Metadata():
            return _build(kind.type, value, at)
        case types.AnyType():
            return value
        case types.UnionType():
            return _one_of(kind, value, at)
        case types.StructType() if isinstance(value, dict):
            return _struct(kind, value, at)
        case types.ListType() if isinstance(value, list):
            return _items(kind.item_type, value, at)
        case types.VarTupleType() if isinstance(value, list):
            return tuple(_items(kind.item_type, value, at))
        case types.TupleType() if isinstance(value, list) and len(value) == len(kind.item_types):
            return tuple(_build(part, item, at) for part, item in zip(kind.item_types, value, strict=True))
        case types.DictType() if isinstance(value, dict):
            return {
                _key(kind.key_type, name): _build(kind.value_type, item, f"{at}[…]")
                for name, item in value.items()
            }
        case types.LiteralType() if type(value) in map(type, kind.values):
            return value
        case _ if type(value) in _SCALARS.get(type(kind), ()):
            return value
    raise _Misfit(f"`{at}` has an unexpected type")


def _key(kind: types.Type, name: str) -> str | int:
    return int(name) if isinstance(_bare(kind), types.IntType) else name


def _bare(kind: types.Type) -> types.Type:
    return kind.type if isinstance(kind, types.Metadata) else kind


def _items(kind: types.Type, values: list[Any], at: str) -> list[Any]:
    items = []
    for index, value in enumerate(values):
        with suppress(_UnknownTag):
            items.append(_build(kind, value, f"{at}[{index}]"))
    return items


def _one_of(kind: types.UnionType, value: Any, at: str) -> Any:
    if value is None and kind.includes_none:
        return None
    misfits = []
    for choice in kind.types:
        try:
            return _build(choice, value, at)
        except _Misfit as misfit:
            if not isinstance(choice, types.NoneType):
                misfits.append(misfit)
    if faults := [misfit for misfit in misfits if not isinstance(misfit, _UnknownTag)]:
        raise faults[0]
    if kind.includes_none:
        return None
    raise misfits[0]


def _struct(kind: types.StructType, value: dict[str, Any], at: str) -> Any:
    if kind.tag_field and value.get(kind.tag_field) != kind.tag:
        raise _UnknownTag(f"`{at}` is of a type that this release does not know")
    members = {}
    for field in kind.fields:
        place = f"{at}.{field.encode_name}"
        if field.encode_name in value:
            members[field.name] = _build(field.type, value[field.encode_name], place)
        elif field.required:
            raise _Misfit(f"`{place}` is missing")
    try:
        return kind.cls(**members)
    except ValueError as error:
        raise _Misfit(f"`{at}`: {error}") from None
