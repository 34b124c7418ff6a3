"""Logs are written to standard error, as one JSON object a line."""

import logging
import sys
import traceback
from asyncio import CancelledError
from contextvars import ContextVar

import psycopg
from msgspec.json import encode
from redis.exceptions import RedisError

from kingas_domain.errors import Refusal, UnknownEvent
from kingas_domain.timestamps import from_ms
from kingas_projections.projection import CannotApply

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def describe(error: BaseException) -> str:
    """An error on one line. Most messages are left out, since they may quote a card, a seed or a token."""
    kind = type(error).__name__
    if isinstance(error, psycopg.Error):
        safe = isinstance(error, psycopg.OperationalError | psycopg.ProgrammingError)
        message = error.diag.message_primary or str(error).strip().partition("\n")[0]
        return f"{kind}: {' '.join(message.split())}" if safe else kind
    if isinstance(error, RedisError):
        # A pipeline's error quotes the command, and so the events in it, before the cause.
        return f"{kind}: {str(error).rpartition('caused error: ')[2][:300]}"
    if isinstance(error, OSError | Refusal | UnknownEvent | CannotApply):
        return f"{kind}: {str(error)[:300]}"
    return kind


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": from_ms(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "logger": record.name,
            # Further lines are where asyncio prints a failed task, with its exception and arguments.
            "message": record.getMessage().strip().partition("\n")[0],
            "pid": record.process,
            **getattr(record, "fields", {}),
        }
        if request := request_id.get():
            line["request_id"] = request
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = describe(error)
            if record.levelno >= logging.ERROR:
                line["stack"] = [
                    f"{at.filename}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__)
                ] + getattr(error, "worker_stack", [])
        return encode(line).decode()


def _worth_logging(record: logging.LogRecord) -> bool:
    """Drop uvicorn's reports of a stream that was cut on purpose or cancelled, which are logged already."""
    cancelled = record.exc_info and record.exc_info[0] is CancelledError
    return not cancelled and record.msg != "ASGI callable returned without completing response."


def configure_logs(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("uvicorn.error").addFilter(_worth_logging)
    logging.getLogger("kingas").setLevel(level)
    # The pool would report every attempt to reconnect; the tasks that need it report the outage once.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
