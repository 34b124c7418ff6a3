"""Tables, cards and moves for a terminal. Everything is a rich `Text`, so nothing is read as markup."""
