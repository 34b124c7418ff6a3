-- The payments that were booked from bank rows, and the banks' own numbers for them, as digests.
CREATE TABLE bank_bookings (
    club        text COLLATE "C" NOT NULL,
    fingerprint text COLLATE "C" NOT NULL,
    payment     text COLLATE "C" NOT NULL UNIQUE,
    -- All three are null for a row that had no number.
    facts       text COLLATE "C",
    numbering   text COLLATE "C",
    number      text COLLATE "C",
    PRIMARY KEY (club, fingerprint),
    UNIQUE (club, facts, number)
);
