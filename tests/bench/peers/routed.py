"""`kingas` with its fast path turned off, so that a move takes Litestar's route like any other request."""

from kingas_server.http import fast_path
from kingas_tools.cli import main

if __name__ == "__main__":
    fast_path._match_path = lambda path: None
    main()
