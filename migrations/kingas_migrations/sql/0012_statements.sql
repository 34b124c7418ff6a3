-- Statements are streams. These tables hold the personal data that goes with them, which can be erased.

-- The members' names at a close. The statement is signed over a hash of each salt and name.
CREATE TABLE statement_names (
    statement text COLLATE "C" NOT NULL,
    player    text COLLATE "C" NOT NULL,
    name      text NOT NULL,
    salt      text NOT NULL,
    PRIMARY KEY (statement, player)
);
CREATE INDEX statement_names_by_player ON statement_names (player, statement);

CREATE TABLE bank_accounts (
    -- A player, or a club for its `house`.
    owner text COLLATE "C" PRIMARY KEY,
    iban  text NOT NULL,
    name  text NOT NULL
);

-- A trigger, so that an erasure by a node of the first release removes these too.
CREATE FUNCTION erase_from_statements() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM statement_names WHERE player = NEW.id;
    DELETE FROM bank_accounts WHERE owner = NEW.id;
    RETURN NULL;
END $$;
CREATE TRIGGER erase_from_statements AFTER UPDATE OF name ON players
FOR EACH ROW WHEN (NEW.name IS NULL) EXECUTE FUNCTION erase_from_statements();
