import asyncio
import base64
import json
import re
import subprocess

import httpx
import jsonschema
import pytest
from mcp import Client, MCPError, StdioServerParameters
from rig.model import press
from rig.project import OPTICS
from rig.server import Server

PAGE = "<h1>Shop</h1><label>Password <input type=password name=pw></label><button>Log in</button>"


async def drive(client, site):
    async def call(tool, **arguments):
        return await client.call_tool(tool, {"session_id": session_id, **arguments})

    async def read(name):
        return (await client.read_resource(f"optics://{name}")).contents[0]

    tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
    assert tools["enter_text"]["required"] == ["session_id", "element", "text"]
    for schema in tools.values():
        jsonschema.Draft202012Validator.check_schema(schema)
    refused = await client.call_tool("start_session", {"capabilities": {"args": ["--mute-audio"]}})
    assert (refused.is_error, "may not set 'args'" in refused.content[0].text) == (True, True)

    session_id = (await client.call_tool("start_session", {"ai_self_heal": True})).structured_content["session_id"]
    await call("launch_app", app_identifier=site.show(PAGE))
    listing = (await call("read_screen")).content[0].text
    row = re.search(r'(e\d+) textbox "Password"', listing)[1]
    assert (await call("enter_text", text="hunter-22", element=row)).structured_content["locator"] == "label=Password"
    healed = (await call("press_element", element="Sign in")).structured_content
    assert (healed["healed"], healed["suggested_steps"][0]["params"]) == (True, ["Log in"])
    assert site.events == ["pw=hunter-22", "pressed Log in"]
    missed = await call("assert_presence", elements="Shoq", timeout_str=0)
    assert missed.is_error
    assert re.search(r"E0201 .*Shop.*read_screen", missed.content[0].text, re.DOTALL)

    assert base64.b64decode((await call("screenshot")).content[0].data).startswith(b"\x89PNG")
    assert base64.b64decode((await read(f"session/{session_id}/screenshot")).blob).startswith(b"\x89PNG")
    assert "<h1>Shop</h1>" in (await read(f"session/{session_id}/source")).text
    assert json.loads((await read(f"session/{session_id}/elements")).text)[0]["text"] == "Shop"
    assert "press_element" in (await read("keywords")).text

    await call("launch_app", app_identifier=site.url)
    assert "gone" in (await call("press_element", element=row)).content[0].text
    assert (await call("terminate_session")).structured_content == {"status": "terminated"}
    with pytest.raises(MCPError, match="no session"):
        await read(f"session/{session_id}/source")
    return (await read("project-format")).text


def run_client(target, site):
    async def run():
        async with Client(target) as client:
            return await drive(client, site)

    return asyncio.run(run())


def test_stdio_and_the_format_that_it_teaches(project, site, model):
    project.use_model(model)
    model.replies = [press("Log in")]
    guide = run_client(StdioServerParameters(command=OPTICS, args=["mcp"], env=project.env, cwd=project.folder), site)
    examples = re.findall(r"^`(\w+\.\w+)`.*\n\n```\w+\n([^`]+)```", guide, re.MULTILINE)
    assert len(examples) == 4
    for name, text in examples:
        project.write(name, text)
    project.optics("dry_run")


def test_http(project, site, model):
    project.use_model(model)
    model.replies = [press("Log in")]
    with Server(project, "mcp", "--transport", "http") as server:
        run_client(f"{server.url}/mcp", site)
        assert httpx.post(f"{server.url}/mcp", headers={"Origin": site.url}, trust_env=False).status_code == 403


def test_stdio_carries_only_the_protocol_and_a_home_folder_is_not_served(project):
    (project.folder / "config.yaml").unlink()
    project.env["HOME"] = str(project.folder)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with project.start("mcp", stdin=subprocess.PIPE) as process:
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
            file=process.stdin,
            flush=True,
        )
        assert json.loads(process.stdout.readline())["result"]["serverInfo"]["name"] == "optics"
        process.terminate()
        assert (process.wait(30), process.stdout.read()) == (143, "")
        assert "no files are served" in process.stderr.read()
