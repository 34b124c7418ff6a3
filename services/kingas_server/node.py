"""The one place where the parts of a serving process are wired together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from kingas_client.wire.accounts import Site
from kingas_domain.books.payments import PAYMENT
from kingas_domain.feed import Append
from kingas_domain.receipt import Signer
from kingas_projections.registry import PROJECTIONS
from kingas_projections.runner import Runner
from kingas_projections.tasks import stop_tasks
from kingas_server.accounts.devices import Devices
from kingas_server.accounts.frontends import Frontends
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.keys import Keys
from kingas_server.accounts.link_codes import LinkCodes
from kingas_server.accounts.own_data import OwnData
from kingas_server.accounts.passkeys import Passkeys
from kingas_server.accounts.passwords import Passwords
from kingas_server.accounts.players import Players
from kingas_server.accounts.relying_party import RelyingParty
from kingas_server.accounts.sign_ins import SignIns
from kingas_server.accounts.upkeep import keep_up
from kingas_server.analysis.analyses import SOLVING, Analyses
from kingas_server.analysis.luck import LuckReports
from kingas_server.books.actors import Actors
from kingas_server.books.audit import Audits
from kingas_server.books.instalments import Instalments
from kingas_server.books.ledger import Ledger
from kingas_server.books.payments import Payments
from kingas_server.books.periods import Periods
from kingas_server.books.sources import Sources
from kingas_server.books.transfers import Transfers
from kingas_server.books.trees import Trees
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.keys import ClubKeys
from kingas_server.clubs.leaving import Departures
from kingas_server.clubs.members import Members, enrol_frontends_player, is_owners_guest
from kingas_server.clubs.office import ClubOffice
from kingas_server.clubs.standings import Standings
from kingas_server.core.jobs import Job, keep_running
from kingas_server.core.rate_limits import RateLimits
from kingas_server.core.settings import Settings
from kingas_server.core.workers import Workers
from kingas_server.disputes.disputes import Disputes
from kingas_server.live.following import Following
from kingas_server.live.hub import Hub
from kingas_server.monitoring.metrics import Metrics
from kingas_server.notices.inbox import Inboxes
from kingas_server.notices.live import NoticeStreams
from kingas_server.notices.notifier import Notifier
from kingas_server.notices.occasions.arbiters import ArbiterOccasions
from kingas_server.notices.occasions.clubs import ClubOccasions
from kingas_server.notices.occasions.partijas import PartijaOccasions
from kingas_server.notices.occasions.payments import PaymentOccasions
from kingas_server.notices.occasions.sheets import SheetOccasions
from kingas_server.notices.occasions.statements import StatementOccasions
from kingas_server.notices.occasions.telling import Occasions
from kingas_server.notices.reading import Notices, announce_turns_again, tell_of_credentials
from kingas_server.operations.doctor import Doctor
from kingas_server.operations.health import Health
from kingas_server.personal_data import erasure, personal_data
from kingas_server.screening.screenings import Screenings
from kingas_server.sheets.access import Sheets
from kingas_server.sheets.lapses import Lapses
from kingas_server.sheets.paper import Paper
from kingas_server.statements.bank_accounts import BankAccounts
from kingas_server.statements.bank_bookings import BankBookings
from kingas_server.statements.bank_statements import BankFiles
from kingas_server.statements.closing import Closings
from kingas_server.statements.statements import Statements
from kingas_server.tables.leaving import Leaving
from kingas_server.tables.partijas import Partijas
from kingas_server.tables.playing import Playing
from kingas_server.tables.records import Records
from kingas_server.tables.rematch import Rematches
from kingas_server.tables.replay import Replays
from kingas_server.tables.running import RunningTables
from kingas_server.tables.scoreboards import Scoreboards
from kingas_server.tables.seating import Seating
from kingas_server.tables.timekeeper import Timekeeper
from kingas_server.webhooks.delivery import Deliveries
from kingas_server.webhooks.push import PushKey
from kingas_server.webhooks.subscriptions import PushSubscriptions
from kingas_server.webhooks.webhooks import Webhooks
from kingas_store.catalogue import Catalogue
from kingas_store.database import Database
from kingas_store.feed import Authenticator, StoredFeed, redis_client
from kingas_store.feed_reader import FeedReader
from kingas_store.log import Log
from kingas_store.relay import Relay
from kingas_store.streams import Streams
from kingas_store.writer import Writer

# How often the projections' checkpoints are looked at while nothing is appended.
IDLE_ROUND_S = 0.5


class Node:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self.settings = settings
        self.metrics = metrics
        self.open_signup = settings.open_signup
        self.public_url = settings.public_url
        self.signer = Signer(bytes.fromhex(settings.signing_key))
        self.limits = RateLimits(settings.rate_limit)
        self.workers = Workers()
        self.solvers = Workers(SOLVING, settings.analysis_processes)
        self.database = Database(settings.database_url, needs_standby=settings.needs_standby)
        self.redis = redis_client(settings.redis_url)
        self.identities = Identities(self.database, settings.admin_key)
        authenticator = Authenticator(bytes.fromhex(settings.signing_key))
        self.relay = Relay(self.database, self.redis, authenticator)
        self.feed = FeedReader(self.database, self.redis, authenticator)
        self.health = Health(settings, self.database, self.feed, metrics)
        self.doctor = Doctor(settings.data_dir, self.health, self.database)
        self.projections = Runner(
            self.database,
            StoredFeed(self.database),
            PROJECTIONS.values(),
            is_ours=lambda _, claimed: self.relay.leading.is_set() and not claimed,
            poll_s=IDLE_ROUND_S,
        )
        self.writer = Writer(self.database, self._committed)
        self.log = Log(self.database)
        self.notices = Notices(self.database)
        self.clubs = Clubs(self.database, self.writer, self.identities)
        self._wire_accounts()
        self.club_keys = ClubKeys(self.clubs, self.keys)
        self.revoke_any_key = self.club_keys.revoke_any
        self.club_office = ClubOffice(self.database, self.clubs, self.log, self.identities)
        self.members = Members(self.database, self.clubs, self.identities, open_signup=settings.open_signup)
        catalogue = Catalogue(self.database)
        periods = Periods(self.database, self.writer, catalogue)
        self.ledger = Ledger(self.database, self.log, self.identities, self.signer, self.clubs, periods)
        self.trees = Trees(self.ledger)
        self.transfers = Transfers(self.ledger, catalogue, self.workers)
        self.standings = Standings(self.database, self.clubs, self.identities)
        self.partijas = Partijas(self.database, self.writer, self.clubs, self.identities)
        self.timekeeper = Timekeeper(self.partijas, self.limits)
        self.seating = Seating(
            self.partijas, RunningTables(self.database, self.partijas, settings.tables_per_caller)
        )
        self.rematches = Rematches(self.partijas, self.seating)
        self.playing = Playing(self.partijas, self.timekeeper, self.limits)
        self.leaving = Leaving(self.partijas)
        self.records = Records(self.database, self.partijas, self.log, self.identities, self.signer)
        self.scoreboards = Scoreboards(
            self.database,
            self.partijas,
            self.identities,
            self.notices.tables_waiting_for,
            open_signup=settings.open_signup,
        )
        self.replays = Replays(self.partijas, self.identities)
        self.sheets = Sheets(self.database, self.writer, self.clubs)
        self.paper = Paper(self.database, self.sheets, self.clubs, self.log, self.identities)
        self.disputes = Disputes(self.database, self.partijas, self.sheets, self.log, self.identities)
        self.departures = Departures(
            self.database, self.clubs, self.transfers.is_outstanding, self.disputes.can_be_ruled_on
        )
        payments = Streams(PAYMENT, self.database, self.writer)
        instalments = Instalments(self.ledger, payments)
        self.payments = Payments(payments, self.clubs, self.ledger, periods, instalments)
        self.sources = Sources(self.database, catalogue, self.signer)
        self.actors = Actors(self.database)
        self.audits = Audits(self.sources, self.clubs, self.partijas, self.records, self.workers)
        self.statements = Statements(self.ledger, periods, self.payments, self.transfers, self.workers)
        self.bank_accounts = BankAccounts(self.database, self.clubs, tell_of_credentials)
        self.bank_bookings = BankBookings(self.database, self.clubs, self.payments)
        self.bank_files = BankFiles(
            self.clubs, self.identities, self.ledger, periods, self.payments, self.bank_bookings, self.workers
        )
        self.closings = Closings(
            self.clubs, self.sheets, self.ledger, periods, self.transfers, self.statements
        )
        self.hub = Hub(self.identities, metrics, settings.streams_per_caller)
        self.push_subscriptions = PushSubscriptions(self.database, settings.webhook_networks, self.hub)
        parts = personal_data(
            self.database,
            self.devices,
            self.scoreboards,
            self.ledger,
            self.payments,
            self.clubs,
            self.push_subscriptions,
        )
        steps = erasure(self.database, self.partijas, self.departures, self.transfers)
        self.own_data = OwnData(
            self.database, self.identities, self.limits, self.players, self.frontends, parts, steps
        )
        self.luck = LuckReports(self.database, self.log, self.workers, open_signup=settings.open_signup)
        self.analyses = Analyses(self.database, self.partijas, self.solvers)
        self.screenings = Screenings(
            self.database, self.clubs, self.partijas, self.identities, self.workers, self.solvers
        )
        self.following = Following(self.hub, self.partijas, self.log)
        occasions: list[Occasions] = [
            ClubOccasions(self.clubs),
            PartijaOccasions(self.partijas),
            SheetOccasions(self.sheets),
            ArbiterOccasions("partija", self.partijas, self.clubs),
            ArbiterOccasions("sheet", self.sheets, self.clubs),
            StatementOccasions(self.clubs, periods, instalments),
            PaymentOccasions(payments),
        ]
        self.notifier = Notifier(self.database, self.feed, self.partijas, occasions)
        self.inboxes = Inboxes(self.database, self.identities, occasions)
        self.notice_streams = NoticeStreams(self.database, self.hub, self.notices)
        self.webhooks = Webhooks(self.database, settings.webhook_networks)
        push_key = PushKey(bytes.fromhex(settings.signing_key))
        self.site = Site(settings.public_url, push_key.public)
        self.deliveries = Deliveries(self.database, settings.webhook_networks, push_key, self.inboxes)

        self.partijas.on_change = self.timekeeper.notice
        self.feed.on_appends = self._appended
        self.feed.on_new_history = self._history_changed
        self.identities.on_forget = self.hub.recheck_tokens

    def _wire_accounts(self) -> None:
        """What accounts must ask of clubs and notices, which come after them, they get as functions."""
        database, identities, limits, tell = self.database, self.identities, self.limits, tell_of_credentials
        enrol, hosts = (
            partial(enrol_frontends_player, self.clubs),
            partial(is_owners_guest, database, self.clubs),
        )
        self.keys = Keys(database, identities.forget)
        self.players = Players(database, identities, limits, enrol, open_signup=self.settings.open_signup)
        self.devices = Devices(database, identities, tell)
        self.frontends = Frontends(database, identities, tell, announce_turns_again)
        self.passwords = Passwords(database, self.workers, identities, limits, tell)
        self.passkeys = Passkeys(database, identities, RelyingParty(self.settings.public_url), tell)
        self.link_codes = LinkCodes(database, identities, limits, self.workers, self.frontends, tell, hosts)
        self.sign_ins = SignIns(database, self.passwords, self.passkeys, self.link_codes)

    def _committed(self, commands: int) -> None:
        self.metrics.batch_size.observe(commands)
        self.relay.wake()

    def _history_changed(self) -> None:
        self.hub.drop_all()
        self.standings.tallies.forget()

    def _appended(self, appends: list[Append]) -> None:
        self.hub.deliver(appends)
        self.projections.wake()

    def end_long_requests(self) -> None:
        """A live stream never ends by itself, and heavy work may take longer than a stop can wait."""
        self.hub.close()
        self.workers.close()
        self.solvers.close()

    def _jobs(self) -> dict[str, Job]:
        reading: dict[str, Job] = {
            "relay": self.relay.run,
            "relay listener": self.relay.listen,
            "publisher": self.relay.publish,
            "feed reader": self.feed.run,
            "identity watch": self.identities.run,
            "projection runner": self.projections.run,
        }
        # A drill's copy of the data must change nothing, and send nothing to players or frontends.
        if self.settings.is_drill:
            return reading
        return reading | {
            "writer": self.writer.run,
            "account upkeep": lambda: keep_up(self.database, self.identities, self.keys),
            "timekeeper": self.timekeeper.run,
            "lapse of sheets": Lapses(self.sheets, self.clubs).run,
            "token watch": self.hub.watch_tokens,
            "notifier": lambda: self.notifier.run(self.deliveries.run),
            "push holder": self.push_subscriptions.hold_turns_at_open_tables,
            "notice watch": self.notice_streams.run,
            "solver's compiler": self.analyses.prepare,
            "heartbeat": self.hub.beat,
        }

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self.database:
            await self.feed.find_head()
            tasks = [asyncio.create_task(keep_running(name, job)) for name, job in self._jobs().items()]
            try:
                yield
            finally:
                self.end_long_requests()
                tasks += self.timekeeper.tasks
                await stop_tasks(tasks)
                await self.redis.aclose()
