-- Clubs. A club itself is a stream; these are its indexes and read models.

-- The club that a stream belongs to. An audit lists a book's sources by it, without trusting a read model.
ALTER TABLE streams ADD club text COLLATE "C";
CREATE INDEX streams_by_club ON streams (club, id) WHERE club IS NOT NULL;

-- The one club that a frontend's key, or a token that such a key made, reaches.
ALTER TABLE staff_keys ADD club text COLLATE "C";
CREATE INDEX staff_keys_by_club ON staff_keys (club, number) WHERE club IS NOT NULL;
ALTER TABLE tokens ADD club text COLLATE "C";

ALTER TABLE scoreboards ADD club text COLLATE "C";
CREATE INDEX scoreboards_by_club ON scoreboards (club, position) WHERE club IS NOT NULL;
ALTER TABLE dispute_queue ADD club text COLLATE "C";
CREATE INDEX dispute_queue_by_club ON dispute_queue (club, position) WHERE club IS NOT NULL;

-- No club is older than this migration, so the projection need not read what came before.
INSERT INTO checkpoints (projection, position) SELECT 'clubs', coalesce(max(position), 0) FROM feed;

CREATE TABLE club_members (
    player text COLLATE "C" NOT NULL,
    club   text COLLATE "C" NOT NULL,
    PRIMARY KEY (player, club)
);
CREATE INDEX club_members_by_club ON club_members (club);

-- Each of a club's partijas. `at` is when it ended, and is null unless it counts in the standings.
CREATE TABLE club_results (
    id       text COLLATE "C" PRIMARY KEY,
    club     text COLLATE "C" NOT NULL,
    at       text COLLATE "C",
    document text NOT NULL
);
CREATE INDEX club_results_by_time ON club_results (club, at, id) WHERE at IS NOT NULL;

-- The clubs' ledgers have the columns of the server's, and `club`. They are tables of their own because
-- nodes of release 0.1.0 take every row of the server's tables to be in one book.
CREATE TABLE club_ledger_entries (
    club text COLLATE "C" NOT NULL,
    LIKE ledger_entries INCLUDING CONSTRAINTS,
    PRIMARY KEY (club, number)
);
CREATE INDEX club_ledger_entries_by_partija ON club_ledger_entries (club, partija, number) WHERE partija IS NOT NULL;
CREATE INDEX club_ledger_entries_by_time ON club_ledger_entries (club, latest_ms, number);
CREATE INDEX club_ledger_entries_payments ON club_ledger_entries (club, number) WHERE kind = 'payment';

CREATE TABLE club_ledger_postings (
    club text COLLATE "C" NOT NULL,
    LIKE ledger_postings,
    PRIMARY KEY (club, number, place)
);
CREATE INDEX club_ledger_postings_by_account ON club_ledger_postings (club, account, number);
CREATE INDEX club_ledger_postings_contestable ON club_ledger_postings (club, account, currency, contestable_until)
    INCLUDE (number, amount) WHERE contestable_until IS NOT NULL;

CREATE TABLE club_ledger_balances (
    club text COLLATE "C" NOT NULL,
    LIKE ledger_balances,
    PRIMARY KEY (club, account, currency)
);
CREATE INDEX club_ledger_balances_by_account ON club_ledger_balances (account);
