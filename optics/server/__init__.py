"""The HTTP API and MCP: two faces over one pool of confined sessions."""
