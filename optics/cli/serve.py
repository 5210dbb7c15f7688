"""`optics serve`: the HTTP API."""

from pathlib import Path

import typer

from optics.cli import serving
from optics.cli.options import Env, ProjectOption


def serve(
    host: serving.Host = "127.0.0.1",
    port: serving.Port = 8000,
    project: ProjectOption = Path(),
    token: serving.Token = None,
    max_sessions: serving.MaxSessions = serving.MOST_SESSIONS,
    idle_timeout: serving.IdleTimeout = serving.IDLE_TIMEOUT,
    env: Env = None,
) -> None:
    """Run keywords over HTTP. The routes are described at /docs."""
    serving.require_extra("serve")
    from optics.server.http_api import build_app
    from optics.server.run import bind, listen

    with serving.serving(project, token, max_sessions, idle_timeout, env) as (pool, token):
        listener = bind(host, port, token)
        raise typer.Exit(listen(build_app(pool, has_token=bool(token)), pool, listener, token, "/docs"))
