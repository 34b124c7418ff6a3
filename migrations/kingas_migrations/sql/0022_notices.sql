-- The inbox, notices that come from no stream, and what a webhook's receiver may ask for.

-- Set once a notice that asked for an answer has been found to need none.
ALTER TABLE notices ADD answered boolean NOT NULL DEFAULT false;

-- The id up to which a player has seen their notices.
CREATE TABLE inboxes_seen (
    player text COLLATE "C" PRIMARY KEY,
    id     bigint NOT NULL
);

-- A request is for the open turns of a partija or a player, or holds a notice that still lacks its id.
ALTER TABLE turns_to_announce RENAME TO notice_requests;
ALTER TABLE notice_requests ADD notice text;

-- A receiver stops its webhook with 410, and pauses it with 429 or `Retry-After`.
ALTER TABLE webhooks ADD stopped_at timestamptz, ADD paused_until timestamptz;
