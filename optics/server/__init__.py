"""The HTTP API and the MCP server. Both run clients' steps in a pool of confined sessions."""
