"""One pass over the ledger: its chain, its sums, and the checkpoints that it must begin with."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from kingas_domain.books.heads import SignedHead, open_head
from kingas_domain.books.ledger import ledger_stream
from kingas_domain.books.tree import Edge
from kingas_domain.canonical import digest
from kingas_domain.chain import GENESIS
from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.audit.findings import Finding
from kingas_domain.receipt import Receipt, is_signed
from kingas_tools.audit.source import Source
from kingas_tools.audit.spool import Progress, Spool, lasting

_HASHED = ("number", "at", "kind", "partija", "source", "currency", "postings")


class _Account(Struct, gc=False):
    # The balance that the server states, or None, and the last entry that it includes.
    amount: int | None = None
    entry: int = 0
    # The sum of all postings so far, and the last entry among them.
    total: int = 0
    last: int = 0
    # The same for those that the stated balance must include.
    due: int | None = None
    due_entry: int = 0
    # How far the entries' running balance is off, so that one fault is not reported at every later entry.
    drift: int = 0


class LedgerScan:
    """Checks entries one by one, from the first or from where `earlier` ended.

    `balances` were read after entry `floor` was made, and before the checkpoint.
    """

    def __init__(self, floor: int, balances: Iterable[Json], earlier: Progress | None) -> None:
        self._floor = floor
        self.accounts = {(b["account"], b["currency"]): _Account(b["amount"], b["entry"]) for b in balances}
        self.count = 0
        self._number, self._hash = 0, GENESIS
        if earlier:
            self._number, self._hash = earlier.checkpoint.seq, earlier.checkpoint.hash
            for name, currency, total, last in earlier.totals:
                account = self.accounts.setdefault((name, currency), _Account())
                account.total = account.due = total
                account.last = account.due_entry = last
        # The chain as the contents give it, whatever hashes the entries claim.
        self.true_hash = self._hash

    def totals(self) -> list[tuple[str, str, int, int]]:
        return [(*key, account.total, account.last) for key, account in sorted(self.accounts.items())]

    def take(self, entry: Json) -> Iterator[Finding]:
        number, contents = entry["number"], {member: entry[member] for member in _HASHED}
        if number != self._number + 1:
            gap = f"Entry {number} follows entry {self._number}: what lay between them is gone."
            yield Finding("ledger_chain", gap, entry=self._number + 1)
        elif entry["hash"] != digest([self._hash, contents]):
            changed = f"Entry {number} does not match its hash: it, or the hash before it, has been changed."
            yield Finding("ledger_chain", changed, entry["source"]["stream"], entry=number)
        if excess := sum(posting["amount"] for posting in entry["postings"]):
            unbalanced = f"The postings of entry {number} sum to {excess:+}, not to zero."
            yield Finding("ledger", unbalanced, entry["source"]["stream"], entry=number)
        self.count += 1
        self._number, self._hash = number, entry["hash"]
        self.true_hash = digest([self.true_hash, contents])
        yield from self._post(entry)

    def _post(self, entry: Json) -> Iterator[Finding]:
        number, currency = entry["number"], entry["currency"]
        for posting, running in zip(entry["postings"], entry["balances"], strict=True):
            account = self.accounts.setdefault((posting["account"], currency), _Account())
            account.total, account.last = account.total + posting["amount"], number
            if number <= max(self._floor, account.entry):
                account.due, account.due_entry = account.total, number
            if running - account.total not in (0, account.drift):
                stated = f"Entry {number} gives {posting['account']} a balance of {running:+} ({currency})"
                due = f"the postings sum to {account.total:+}"
                yield Finding("balances", f"{stated}, but {due}.", entry=number)
            account.drift = running - account.total

    def end(self, checkpoint: Receipt, club: str | None, keys: Collection[str]) -> Iterator[Finding]:
        for (name, currency), account in self.accounts.items():
            if account.amount != account.due:
                stated = "missing" if account.amount is None else f"{account.amount:+}"
                due = "it has no postings" if account.due is None else f"its postings sum to {account.due:+}"
                yield Finding("balances", f"The balance of {name} ({currency}) is {stated}, but {due}.")
            elif account.entry != account.due_entry:
                stated = f"The balance of {name} ({currency}) names entry {account.entry} as its last"
                yield Finding("balances", f"{stated}, but that is entry {account.due_entry}.")
        if not is_signed(checkpoint) or checkpoint.key not in keys:
            detail = f"The checkpoint is not signed by a trusted key: it names {checkpoint.key}."
            yield Finding("checkpoint", detail)
        if (checkpoint.stream, checkpoint.seq, checkpoint.hash) != (
            ledger_stream(club),
            self._number,
            self._hash,
        ):
            detail = f"The server signed for entry {checkpoint.seq}, but showed another ledger than that."
            yield Finding("checkpoint", detail, entry=checkpoint.seq)


def against_earlier(earlier: Receipt, checkpoint: Receipt, spool: Spool) -> str | None:
    """Why the ledger does not begin with an earlier checkpoint, if it does not."""
    # Any key will do: the auditor has kept this one, and the server may have changed its key since.
    if not is_signed(earlier):
        return "The earlier checkpoint's signature is not good."
    if earlier.seq > checkpoint.seq:
        return (
            f"The ledger had {earlier.seq} entries at {earlier.at} and has {checkpoint.seq} now: "
            "its end has been cut off, or an older backup has been restored."
        )
    if spool.true_hash(earlier.seq) != earlier.hash:
        return f"Entries 1 to {earlier.seq} are not those of {earlier.at}: something in them has changed or vanished."
    return None


def against_heads(kept: Sequence[SignedHead], checkpoint: Receipt, spool: Spool) -> Iterator[Finding]:
    """Each head that a member was shown must be one of this book's."""
    heads = [open_head(it) for it in kept]
    if None in heads:
        yield Finding("receipt", "A head's signature is not good.")
    edge = Edge()
    for head in sorted(set(filter(None, heads)), key=lambda head: (head.size, head.root)):
        while edge.size < min(head.size, checkpoint.seq):
            edge.add(spool.true_hash(edge.size + 1) or GENESIS)
        if head.size > checkpoint.seq:
            detail = f"The server signed a head of {head.size} entries, and has {checkpoint.seq} now"
        elif edge.root != head.root:
            detail = (
                f"The server signed a head for entries 1 to {head.size} that is not that of these entries"
            )
        else:
            continue
        cause = "it has shown a member other books than these, or an older backup has been restored"
        yield Finding("receipt", f"{detail}: {cause}.", entry=head.size)


def reread(source: Source, spool: Spool, after: int, upto: int) -> Iterator[Finding]:
    """Old entries, which the server must still give exactly as the state has them."""
    shown = {entry["number"]: lasting(entry) for entry in source.read("entries", after=after, upto=upto)}
    for entry in spool.entries(after, upto):
        if shown.get(number := entry["number"]) != entry:
            fate = "is not what an earlier audit saw" if number in shown else "is gone"
            yield Finding("since", f"Entry {number} {fate}.", entry["source"]["stream"], entry=number)
