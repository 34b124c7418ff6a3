"""The period of a statement. Its filter, the dates in its file and the file's name all go by one time zone."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo

from kingas_client.periods import read_moment, read_zone
from kingas_domain.club.state import Club
from kingas_domain.timestamps import Timestamp
from kingas_server.core.errors import Malformed


@dataclass(frozen=True)
class Period:
    """`since` is included and `before` is not."""

    since: Timestamp | None
    before: Timestamp | None
    zone: tzinfo

    @property
    def file_stem(self) -> str:
        first = self._day(self.since) if self.since else None
        last = self._day(self.before, timedelta(milliseconds=-1)) if self.before else None
        if first and last and first == last.replace(day=1) and (last + timedelta(days=1)).day == 1:
            return f"kingas-ledger-{first:%Y-%m}"
        return "kingas-ledger" + (f"-from-{first}" if first else "") + (f"-to-{last}" if last else "")

    def _day(self, moment: Timestamp, shift: timedelta = timedelta()) -> date:
        return (datetime.fromisoformat(moment) + shift).astimezone(self.zone).date()


def read_period(since: str | None, before: str | None, time_zone: str | None, club: Club | None) -> Period:
    """Without a `time_zone`, dates are in the club's zone, or else in UTC."""
    if time_zone is None:
        time_zone = club.time_zone if club else "UTC"
    try:
        zone = read_zone("`time_zone`", time_zone)
        return Period(read_moment("`since`", since, zone), read_moment("`before`", before, zone), zone)
    except ValueError as error:
        raise Malformed(str(error)) from None


def local_time(moment: Timestamp, zone: tzinfo) -> str:
    """The same moment in RFC 3339, so that it begins with the zone's date."""
    if zone is UTC:
        return moment
    return datetime.fromisoformat(moment).astimezone(zone).isoformat(timespec="milliseconds")
