"""Alpha-beta with all cards open, for one seat against the other three. That seat is always seat 0 here."""
