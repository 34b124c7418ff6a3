-- `key` is the Ed25519 public key that a token is bound to. `spare` is the SHA-256 of the cookie with which a
-- browser that has lost that key binds another.
ALTER TABLE tokens ADD key text, ADD spare bytea;
