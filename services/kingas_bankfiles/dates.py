"""Dates as banks and spreadsheets write them. One that could be either of two days is refused."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone
from typing import Literal
from zoneinfo import ZoneInfo

from kingas_bankfiles.text import quoted, unaccented

DateOrder = Literal["dmy", "mdy", "ymd"]

# How each month's name begins, in English and in Lithuanian.
_MONTHS = (
    *("jan|saus", "feb|vas", "mar|kov", "apr|bal", "may|geg", "jun|birz"),
    *("jul|liep", "aug|rugp", "sep|rugs", "oct|spal", "nov|lapkr", "dec|gruod"),
)
_TIME = re.compile(r"(?:t|,? )\d{1,2}:\d\d.*")
_MOMENT = re.compile(
    r"(?:t| )([01]?\d|2[0-3]):([0-5]\d)(:\d\d)?(?:[.,]\d+)? ?([ap]m)? ?(z|utc|gmt)? ?(?:([-+]\d\d?):?([0-5]\d)?)?$"
)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")


class DateReader:
    """Reads a file's dates. One such as 13/01/2026 settles the order of day and month for all the others."""

    def __init__(self, cells: Iterable[str], order: DateOrder | None) -> None:
        self._orders = {order} if order else set(_ORDERS)
        if not order:
            # Where dates disagree, the earlier row decides, so a file is always refused at the same row.
            for cell in dict.fromkeys(cells):
                self._orders = self._orders & _readings(cell).keys() or self._orders

    def read(self, cell: str) -> date:
        """Raises ValueError."""
        readings = _readings(cell)
        days = sorted({day for order, day in readings.items() if order in self._orders})
        if len(days) > 1:
            raise ValueError(
                f"{quoted(cell)} is ambiguous: it could be {' or '.join(map(str, days))}. Give --date-order."
            )
        if not days:
            raise ValueError(
                f"{quoted(cell)} is not a date{' in the order of the others' if readings else ''}."
            )
        return days[0]


def local_day(day: date, cell: str, time_zone: str, is_utc: bool = False) -> date:
    """The day in this zone, if the cell that was read as `day` also gives a time and its offset from UTC."""
    if not (found := _MOMENT.search(cell[:60].lower())):
        return day
    written, minute, second, half, utc, hours, minutes = found.groups("")
    hour = int(written) % 12 + 12 * (half == "pm") if half else int(written)
    # Some banks write a mere day as its midnight.
    is_midnight = not (hour or int(minute) or int(second[1:] or 0))
    if is_midnight or not (is_utc or utc or hours) or abs(int(hours or 0)) > 14 or not 1 < day.year < 9999:
        return day
    offset = timedelta(hours=int(hours or 0), minutes=int(hours[:1] + minutes if minutes else 0))
    moment = datetime(day.year, day.month, day.day, hour, int(minute), tzinfo=timezone(offset))
    return moment.astimezone(ZoneInfo(time_zone)).date()


def looks_like_a_date(cell: str) -> bool:
    return bool(_readings(cell))


def _readings(cell: str) -> dict[DateOrder, date]:
    """The day that the cell means in each order in which it means one."""
    text = _TIME.sub("", unaccented(cell[:60])).strip("'=\" ")
    if serial := re.fullmatch(r"([3-7][0-9]{4})([.,][0-9]+)?", text):
        return dict.fromkeys(_ORDERS, _SPREADSHEET_EPOCH + timedelta(days=int(serial[1])))
    compact = re.fullmatch(r"(20[0-9]{2})([0-9]{2})([0-9]{2})", text)
    numbers = list(compact.groups()) if compact else re.findall("[0-9]+", text)
    months = [str(n) for n, name in enumerate(_MONTHS, start=1) if re.search(rf"(?<![a-z])({name})", text)]
    day = None
    if len(numbers) == 2 and len(months) == 1:
        year, of_month = numbers if len(numbers[0]) == 4 else reversed(numbers)
        day = _day(year, months[0], of_month)
    elif len(numbers) == 3 and not re.search("[a-z]{2}", text):
        first, second, third = numbers
        if len(first) == 4:
            day = _day(first, second, third)
        elif "." in text and len(third) == 4:
            # Nobody who writes dots puts the month first.
            day = _day(third, second, first)
        else:
            days = (_day(third, second, first), _day(third, first, second), _day(first, second, third))
            return {order: it for order, it in zip(_ORDERS, days, strict=True) if it}
    return dict.fromkeys(_ORDERS, day) if day else {}


def _day(year: str, month: str, day: str) -> date | None:
    if not re.fullmatch("(19|20)?[0-9]{2}", year) or len(month) > 2 or len(day) > 2:
        return None
    try:
        return date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    except ValueError:
        return None
