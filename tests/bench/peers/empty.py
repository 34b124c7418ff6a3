"""A Litestar handler that reads nothing and does nothing, on plain uvicorn at its fastest."""

import sys

import uvicorn
from litestar import Litestar, post

from kingas_server.process.worker import settle_collector


@post("/v1/partijas/{id:str}/moves", status_code=200)
async def move() -> bytes:
    return b"{}"


if __name__ == "__main__":
    app = Litestar([move])
    settle_collector()
    extras = {"access_log": False, "proxy_headers": False, "server_header": False}
    uvicorn.run(app, port=int(sys.argv[1]), loop="uvloop", http="httptools", log_level="warning", **extras)
