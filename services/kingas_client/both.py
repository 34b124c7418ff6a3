"""Writing a method once, for `Client` and `AsyncClient`.

Every method is written as a coroutine. In a `Client`, whatever it awaits blocks and never suspends, so the coroutine
can be run to its end in one step, with no event loop.
"""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast, overload

P = ParamSpec("P")
T = TypeVar("T")


class Blocking:
    """Marks the class whose methods give their result, and not a coroutine."""


class Awaiting:
    """Marks the other."""


def finish(coroutine: Coroutine[Any, Any, T]) -> T:
    try:
        coroutine.send(None)
    except StopIteration as end:
        return cast(T, end.value)
    coroutine.close()
    raise TypeError("A Client cannot wait for a coroutine: use an AsyncClient")


def unroll(items: AsyncIterator[T]) -> Iterator[T]:
    while True:
        try:
            item = finish(cast(Any, anext(items)))
        except StopAsyncIteration:
            return
        yield item


class _Method:
    def __init__(self, written: Callable[..., Any], run: Callable[[Any], Any]) -> None:
        self._written = written
        self._blocking = wraps(written)(lambda *args, **named: run(written(*args, **named)))

    def _bind(self, client: object, owner: type) -> Any:
        return (self._blocking if issubclass(owner, Blocking) else self._written).__get__(client, owner)


class both(_Method, Generic[P, T]):
    """A method that an `AsyncClient` awaits. One such method calls another as `await Class.method(self)`."""

    def __init__(self, written: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> None:
        super().__init__(written, finish)

    @overload
    def __get__(self, client: None, owner: type) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return self._bind(client, owner)


class both_each(_Method, Generic[P, T]):
    """A method whose items an `AsyncClient` takes with `async for`."""

    def __init__(self, written: Callable[Concatenate[Any, P], AsyncIterator[T]]) -> None:
        super().__init__(written, unroll)

    @overload
    def __get__(self, client: None, owner: type) -> Callable[Concatenate[Any, P], AsyncIterator[T]]: ...
    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: object, owner: type) -> Any:
        return self._bind(client, owner)
