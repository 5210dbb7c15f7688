"""`optics mcp`: the keywords as tools for an agent."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from optics.cli import serving
from optics.cli.options import Env, ProjectOption


class Transport(StrEnum):
    STDIO = "stdio"
    HTTP = "http"


def mcp(
    transport: Annotated[Transport, typer.Option(help="How the client connects.")] = Transport.STDIO,
    host: serving.Host = "127.0.0.1",
    port: serving.Port = 8090,
    project: ProjectOption = Path(),
    token: serving.Token = None,
    max_sessions: serving.MaxSessions = serving.MOST_SESSIONS,
    idle_timeout: serving.IdleTimeout = serving.IDLE_TIMEOUT,
    env: Env = None,
) -> None:
    """Offer the keywords to an agent, as an MCP server."""
    serving.require_extra("mcp")
    from optics.server.mcp_server import McpServer
    from optics.server.run import bind, listen

    with serving.serving(project, token, max_sessions, idle_timeout, env) as (pool, token):
        if transport is Transport.HTTP:
            listener = bind(host, port, token)
            raise typer.Exit(listen(McpServer(pool).http_app(), pool, listener, token, "/mcp"))
        McpServer(pool).run_on_stdio()
