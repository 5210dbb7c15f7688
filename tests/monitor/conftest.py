import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller


class Webhook(ThreadingHTTPServer):
    """Takes alerts at `address` and heartbeats at `heartbeat`. While `status` is not 200 it refuses both."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Call)
        self.address = f"json://127.0.0.1:{self.server_port}/hook-key-0451"
        self.heartbeat = f"http://127.0.0.1:{self.server_port}/beat-key-0452"
        self.alerts, self.beats, self.status = [], 0, 200
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class _Call(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.beats += 1
        self._answer()

    def do_POST(self):
        alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.alerts.append(alert)
        self._answer()

    def _answer(self):
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Mailbox:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        self.address = f"mailto://127.0.0.1:{port}?from=optics@shop.test&to=ops@shop.test&mode=insecure"
        self.letters = []
        self.server = Controller(self, hostname="127.0.0.1", port=port, ready_timeout=30)

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def webhook():
    webhook = Webhook()
    yield webhook
    webhook.shutdown()
    webhook.server_close()


@pytest.fixture
def mailbox():
    mailbox = Mailbox()
    mailbox.server.start()
    yield mailbox
    mailbox.server.stop()
