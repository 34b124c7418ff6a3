-- Ways back into an account. Every new column has a default, so the first release's inserts still work.

-- A time as the API writes it.
CREATE FUNCTION as_timestamp(at timestamptz) RETURNS text LANGUAGE sql STABLE
RETURN to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

-- False for a player whom somebody else added by name, until they get their first token.
ALTER TABLE players ADD claimed boolean NOT NULL DEFAULT true;

ALTER TABLE staff_keys ADD expires_at timestamptz;
CREATE INDEX staff_keys_expiring ON staff_keys (expires_at) WHERE NOT revoked;

-- These are null for a token that the first release made.
ALTER TABLE tokens ADD method text, ADD user_agent text, ADD created_at timestamptz, ADD last_used_at timestamptz;

-- Whose tokens or name each change of identity_version was about, so that a node can forget only those.
-- The first release adds no row, and a node that misses a link of the chain forgets everything.
CREATE TABLE identity_changes (
    before uuid PRIMARY KEY,
    after  uuid NOT NULL,
    owner  text NOT NULL,
    at     timestamptz NOT NULL
);
CREATE INDEX identity_changes_at ON identity_changes (at);

CREATE TABLE passwords (
    player    text COLLATE "C" PRIMARY KEY,
    login     text NOT NULL,
    -- The login without its letter case.
    login_key text COLLATE "C" NOT NULL UNIQUE,
    -- Argon2id, with its salt and parameters.
    hash      text NOT NULL,
    set_at    timestamptz NOT NULL
);

CREATE TABLE passkeys (
    id            text COLLATE "C" PRIMARY KEY,
    player        text COLLATE "C" NOT NULL,
    credential_id bytea NOT NULL UNIQUE,
    public_key    bytea NOT NULL,
    sign_count    bigint NOT NULL,
    user_agent    text,
    created_at    timestamptz NOT NULL,
    last_used_at  timestamptz
);
CREATE INDEX passkeys_player ON passkeys (player);

CREATE TABLE passkey_challenges (
    challenge  bytea PRIMARY KEY,
    -- Who is adding a passkey. Empty for a sign-in.
    player     text NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX passkey_challenges_expiry ON passkey_challenges (expires_at);

-- A link code that was issued neither by the player nor by their frontend. The record outlasts the code.
CREATE TABLE recoveries (
    id          text COLLATE "C" PRIMARY KEY,
    player      text COLLATE "C" NOT NULL,
    issued_by   text COLLATE "C" NOT NULL,
    issuer_role text NOT NULL,
    issued_at   timestamptz NOT NULL,
    used_at     timestamptz
);
CREATE INDEX recoveries_player ON recoveries (player, issued_at);

CREATE TABLE link_codes (
    -- The SHA-256 of the code.
    digest     bytea PRIMARY KEY,
    player     text COLLATE "C" NOT NULL,
    recovery   text,
    expires_at timestamptz NOT NULL
);
CREATE INDEX link_codes_player ON link_codes (player);

-- The frontends that have redeemed a player's code. The one that created the player is in `players`.
CREATE TABLE frontend_links (
    frontend    text NOT NULL,
    external_id text NOT NULL,
    player      text COLLATE "C" NOT NULL,
    PRIMARY KEY (frontend, external_id)
);
CREATE INDEX frontend_links_player ON frontend_links (player);

-- Token buckets for guesses, which all nodes share. `bucket` is a hash of an address or a login.
CREATE TABLE guesses (
    bucket  bytea PRIMARY KEY,
    full_at timestamptz NOT NULL
);
CREATE INDEX guesses_full_at ON guesses (full_at);

-- A trigger, so that an erasure by a node of the first release leaves no way in either.
CREATE FUNCTION erase_credentials() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM passwords WHERE player = NEW.id;
    DELETE FROM passkeys WHERE player = NEW.id;
    DELETE FROM link_codes WHERE player = NEW.id;
    DELETE FROM frontend_links WHERE player = NEW.id;
    RETURN NULL;
END $$;
CREATE TRIGGER erase_credentials AFTER UPDATE OF name ON players
FOR EACH ROW WHEN (NEW.name IS NULL) EXECUTE FUNCTION erase_credentials();
