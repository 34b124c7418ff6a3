"""`kingas` with its fast path turned off, so that a move takes Litestar's route like any other request."""

from kingas_server.http.fast_path import FastPath
from kingas_tools.cli import main

if __name__ == "__main__":
    FastPath.partija_of = lambda *_: None
    main()
