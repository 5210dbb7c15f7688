"""`optics serve` or `optics mcp --transport http`, on a free loopback port."""

import re
import threading

import httpx


class Server:
    def __init__(self, project, *arguments, token=None):
        self.process = project.start(*arguments, "--port", "0", *(["--token", token] if token else []))
        greeting = self.process.stderr.readline()
        assert "Listening" in greeting, greeting + self.process.stderr.read()
        self.url = re.search(r"http://[\d.]+:\d+", greeting)[0]
        self.log = []
        threading.Thread(target=self.log.extend, args=(self.process.stderr,), daemon=True).start()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def try_start(self, **wishes):
        return self.http.post("/v1/sessions/start", json=wishes)

    def session(self, **wishes):
        reply = self.try_start(**wishes)
        assert reply.status_code == 200, reply.text
        return Session(self.http, reply.json()["session_id"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
        assert "Traceback" not in "".join(self.log), "".join(self.log)


class Session:
    def __init__(self, http, session_id):
        self.http, self.id, self.path = http, session_id, f"/v1/sessions/{session_id}"

    def attempt(self, keyword, *params, **named):
        return self.post("action", {"mode": "keyword", "keyword": keyword, "params": named or params})

    def run(self, keyword, *params, **named):
        reply = self.attempt(keyword, *params, **named)
        assert reply.status_code == 200, reply.text
        return reply.json()["data"]

    def get(self, route):
        return self.http.get(f"{self.path}/{route}")

    def post(self, route, body):
        return self.http.post(f"{self.path}/{route}", json=body)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.delete(f"{self.path}/stop")
