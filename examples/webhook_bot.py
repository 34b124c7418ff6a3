"""A bot that plays at many tables, and hears of its turns from one webhook. docs/frontend.md says how to run it."""

import random
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from kingas_client import Client, ClientError, read_webhook

port, public_url, tables = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
frontend = Client.from_environment()
me = frontend.sign_up("Robotas", external_id="robot")
player = Client(frontend.url, me.token)


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(min(int(self.headers["content-length"]), 65536))
        try:
            notice = read_webhook(webhook.secret, body, self.headers)
        except ClientError:
            self.send_error(401)
            return
        if notice.player == me.id and notice.partija:
            view = player.view(notice.partija)
            if notice.type == "partija_settled":
                sys.stdout.write(f"{view.id} is over: {view.totals[view.you]} points\n")
                sys.stdout.flush()
            # A notice may come twice, or late. The view says whether there is still a move to make.
            elif view.legal_moves:
                player.move(view, random.choice(view.legal_moves))
        # If anything above has raised, no answer is sent, and the server tries again.
        self.send_response(204)
        self.end_headers()


ThreadingHTTPServer.request_queue_size = 64
with ThreadingHTTPServer(("127.0.0.1", port), Receiver) as receiver:
    for earlier in list(frontend.webhooks()):
        if earlier.url == public_url:
            frontend.remove_webhook(earlier.id)
    for _ in range(tables):
        partija = player.open_table().id
        player.sit(partija)
        for _ in range(3):
            player.add_bot(partija)
    # A new webhook starts with every open turn, including those of the bot's earlier runs.
    webhook = frontend.add_webhook(public_url, types=["your_turn", "partija_settled"])
    receiver.serve_forever()
