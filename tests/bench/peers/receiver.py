"""A webhook's receiver that costs next to nothing. It answers 200 to everything, with the number of posts so far."""

import asyncio
import sys

import uvloop
from httptools import HttpRequestParser


class Counting(asyncio.Protocol):
    posts = 0

    def connection_made(self, transport):
        self.transport, self.parser = transport, HttpRequestParser(self)

    def data_received(self, data):
        self.parser.feed_data(data)

    def on_message_complete(self):
        Counting.posts += self.parser.get_method() == b"POST"
        self.transport.write(b"HTTP/1.1 200 OK\r\ncontent-length: 10\r\n\r\n%10d" % Counting.posts)


async def serve(port):
    server = await asyncio.get_running_loop().create_server(Counting, "127.0.0.1", port)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1])))
