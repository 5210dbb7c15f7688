"""What `make demo` runs: the suite on three releases of the shop, served so that its requests can be seen."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# Each is the release, what to say of it, the exit code that it must give, and more arguments.
RUNS = [
    ("original", "The shop as it was written. Optics remembers each element, and what it does.", 0, []),
    ("redesign", "A redesign. The suite heals with no model, and a trial proves the renamed order button.", 0, []),
    (
        "wrong-button",
        "A defect: the last button starts a monthly plan. Its trial is stopped, and the test fails as it should.",
        1,
        ["--include", "Place an order"],
    ),
]
received: list[str] = []


class Shop(SimpleHTTPRequestHandler):
    def do_POST(self) -> None:
        received.append(f"POST {self.path}")
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        """Keeps the server's log out of the run's output."""


def main() -> int:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Shop, directory=Path(__file__).parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for number, (release, story, expected, more) in enumerate(RUNS, 1):
            print(f"\n{number}. {story}\n", flush=True)
            received.clear()
            shop = f"shop=http://127.0.0.1:{server.server_port}/releases/{release}.html"
            run = subprocess.run([sys.executable, "-m", "optics", "execute", "--var", shop, *more], check=False)
            print(f"The shop's server received: {', '.join(received) or 'nothing'}")
            if run.returncode != expected:
                return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
