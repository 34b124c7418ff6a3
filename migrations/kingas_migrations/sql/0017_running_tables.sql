-- The tables that count against their opener's limit. One that has ended stays until the opener reaches the limit.
CREATE TABLE running_tables (
    opener  text COLLATE "C" NOT NULL,
    partija text COLLATE "C" NOT NULL,
    PRIMARY KEY (opener, partija)
);
