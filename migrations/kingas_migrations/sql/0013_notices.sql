-- Notices and webhooks. They act on the outside, so they are no read models, and no rebuild touches them.

-- A notice has one row for its player, and one for each of the player's frontends.
CREATE TABLE notices (
    id      bigint NOT NULL,
    -- A player's id, or `frontend:` and a frontend's name.
    reader  text COLLATE "C" NOT NULL,
    player  text COLLATE "C" NOT NULL,
    club    text COLLATE "C",
    type    text NOT NULL,
    -- The partija of a `your_turn`. The row is deleted as soon as the turn is over.
    turn_at text COLLATE "C",
    at      timestamptz NOT NULL,
    body    text NOT NULL,
    PRIMARY KEY (reader, id)
);
-- On an expression, so that the planner cannot walk it in search of one reader's rows.
CREATE INDEX notices_by_id ON notices ((id + 0));
CREATE INDEX notices_turns ON notices (turn_at) WHERE turn_at IS NOT NULL;

-- One row. `position` is in the feed, `last_id` the highest id given, and `expired_id` the highest that has expired.
CREATE TABLE notice_progress (
    position   bigint NOT NULL,
    last_id    bigint NOT NULL,
    expired_id bigint NOT NULL,
    epoch      text NOT NULL
);
-- What happened before this migration is no news.
INSERT INTO notice_progress SELECT coalesce(max(position), 0), start, start, feed_epoch()
FROM (SELECT (extract(epoch FROM now()) * 1000000)::bigint) AS clock(start) LEFT JOIN feed ON true GROUP BY start;

-- Ids count up by one, but jump to the time in microseconds whenever Postgres has restarted or been restored.
-- So no id is given twice, and one that lies in a gap is from a history that has been lost.
CREATE TABLE notice_gaps (
    after  bigint PRIMARY KEY,
    before bigint NOT NULL
);

-- Open turns that are to be announced although nothing has happened: a partija's, or all of a player's.
CREATE TABLE turns_to_announce (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    partija text COLLATE "C",
    player  text COLLATE "C"
);
INSERT INTO turns_to_announce (partija)
SELECT id FROM scoreboards WHERE status = 'playing'
UNION SELECT stream FROM feed JOIN streams ON id = stream
WHERE kind = 'partija' AND position > (SELECT position FROM checkpoints WHERE projection = 'scoreboard');

CREATE TABLE webhooks (
    id               text COLLATE "C" PRIMARY KEY,
    number           bigint GENERATED ALWAYS AS IDENTITY,
    reader           text COLLATE "C" NOT NULL,
    -- Whose keys keep it alive: the `actor` of `staff_keys`.
    actor            text NOT NULL,
    club             text COLLATE "C",
    url              text NOT NULL,
    -- Null for all.
    types            text[],
    secret           bytea NOT NULL,
    old_secret       bytea,
    old_secret_until timestamptz,
    created_at       timestamptz NOT NULL,
    -- Each notice up to this id has been delivered, is not wanted, or is in `webhook_retries`.
    sent_id          bigint NOT NULL
);
CREATE INDEX webhooks_by_reader ON webhooks (reader, number);
CREATE INDEX staff_keys_by_actor ON staff_keys (actor);

-- A delivery that succeeds at once leaves no row.
CREATE TABLE webhook_retries (
    webhook  text COLLATE "C" NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    notice   bigint NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    first_at timestamptz NOT NULL,
    last_at  timestamptz,
    -- Null once the retries have ended.
    next_at  timestamptz,
    status   integer,
    error    text,
    PRIMARY KEY (webhook, notice)
);
CREATE INDEX webhook_retries_due ON webhook_retries (webhook, next_at) WHERE next_at IS NOT NULL;
