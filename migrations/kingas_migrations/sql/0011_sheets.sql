-- The list of each club's paper sheets. A sheet itself is a stream.

-- No sheet is older than this migration, so the projection need not read what came before.
INSERT INTO checkpoints (projection, position) SELECT 'sheets', coalesce(max(position), 0) FROM feed;

CREATE TABLE sheets (
    id       text COLLATE "C" PRIMARY KEY,
    club     text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    status   text NOT NULL,
    -- Whether the sheet, or a proposal to change it, lacks a confirmation.
    waiting  boolean NOT NULL,
    players  text[] NOT NULL,
    document text NOT NULL
);
CREATE INDEX sheets_by_club ON sheets (club, position);
