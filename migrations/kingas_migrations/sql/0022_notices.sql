-- The inbox, notices that come from no stream, what a webhook's receiver may ask for, and web push.

-- Set once a notice that asked for an answer has been found to need none.
ALTER TABLE notices ADD answered boolean NOT NULL DEFAULT false;

-- The id up to which a player has seen their notices.
CREATE TABLE inboxes_seen (
    player text COLLATE "C" PRIMARY KEY,
    id     bigint NOT NULL
);

-- A copy of each notice of something that its player may have to undo. It does not expire, but goes once it is seen.
CREATE TABLE unseen_notices (
    player text COLLATE "C" NOT NULL,
    id     bigint NOT NULL,
    club   text COLLATE "C",
    body   text NOT NULL,
    PRIMARY KEY (player, id)
);

-- A request is for the open turns of a partija or a player, or holds a notice that still lacks its id.
ALTER TABLE turns_to_announce RENAME TO notice_requests;
ALTER TABLE notice_requests ADD notice text;

-- A receiver stops its webhook with 410, and pauses it with 429 or `Retry-After`.
ALTER TABLE webhooks ADD stopped_at timestamptz, ADD paused_until timestamptz;

-- A push subscription is a webhook whose `reader` is a player. It has a `device` in place of an `actor`, the browser's
-- keys as its `secret`, and a `contact` for the push service.
ALTER TABLE webhooks ALTER actor DROP NOT NULL, ADD device text REFERENCES tokens (id) ON DELETE CASCADE, ADD contact text;
CREATE INDEX webhooks_by_device ON webhooks (device) WHERE device IS NOT NULL;

-- The table of a turn that is not pushed for as long as its player has that table open.
ALTER TABLE webhook_retries ADD held_at text COLLATE "C";
CREATE INDEX webhook_retries_held ON webhook_retries (held_at) WHERE held_at IS NOT NULL;
-- On an expression, so that the planner cannot take it and `webhook_retries_due` for one another.
CREATE INDEX webhook_retries_by_time ON webhook_retries (coalesce(next_at, 'infinity'));
