import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

from openbrain.mcp.http import token_of

COMMAND = [sys.executable, "-m", "openbrain", "mcp"]


@contextmanager
def serving(*arguments):
    command = [*COMMAND, "--http", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, header = server.stdout.readline().strip(), server.stdout.readline().strip()
            yield url, dict([header.split(": ")])
        finally:
            server.terminate()


async def refs(client, query):
    result = await client.call_tool("search", {"query": query})
    return [
        (hit["title"], hit["by_agent"]) for hit in json.loads(result.content[0].text)["untrusted"]
    ]


def test_one_client_remembers_and_another_finds_it_over_both_transports(maya):
    async def talk(url, headers):
        stdio = StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=dict(os.environ))
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http)) as remote,
            Client(stdio, client_info=Implementation(name="My Agent", version="1")) as local,
        ):
            await local.call_tool("remember", {"text": "Prefers aisle seats"})
            assert await refs(remote, "aisle") == [("Prefers aisle seats", "My-Agent")]

            async with anyio.create_task_group() as writers:
                for number in range(8):
                    writers.start_soon(remote.call_tool, "remember", {"text": f"Tea {number}"})
            assert ("Tea 7", "cursor") in await refs(local, "tea 7")
            return (await local.list_tools()).tools

    with serving("--client", "cursor") as (url, headers):
        tools = anyio.run(talk, url, headers)
        with httpx2.Client(trust_env=False) as http:
            for given, status in (
                ({}, 401),
                ({"Authorization": "Bearer wrong"}, 401),
                (headers | {"Origin": "https://elsewhere.example"}, 403),
                (headers | {"Host": "elsewhere.example"}, 421),
            ):
                assert http.post(url, json={}, headers=given).status_code == status

    assert maya.page("notes/memories.md").count("- Tea") == 8
    writing = [tool.name for tool in tools if not tool.annotations.read_only_hint]
    assert writing == ["remember", "add_loop", "write_page", "close_loop"]
    assert len(tools) == 15 and all(tool.description for tool in tools)
    assert headers["Authorization"].split()[1] not in maya.home.settings.read_text()


def test_each_client_keeps_its_own_token_and_its_limits(maya):
    maya.cli("client", "set", "codex", "--read-only")
    token = token_of(maya.home, "codex")
    assert token_of(maya.home, "Codex") == token != token_of(maya.home, "bot")
    assert token != token_of(maya.home, "codex", renew=True) == token_of(maya.home, "codex")
    listed = maya.cli("client", "list", "--json").json
    assert {c["name"]: c["read_only"] for c in listed} == {"codex": True}


def test_a_server_that_cannot_start_says_why(maya):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = maya.cli("mcp", "--http", "--port", taken.getsockname()[1])
    assert (result.code, result.out) == (1, "") and "--port" in result.err
    assert maya.cli("mcp", "--client", "a b").code == 2
    assert maya.cli("mcp", "--port", "1").code == 2
