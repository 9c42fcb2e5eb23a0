import os
from collections.abc import Callable
from functools import wraps
from importlib import metadata
from typing import Annotated, Any

import typer
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from mlcore.errors import InputError
from termloom.assistant.connections import Api, to_data_folder, to_server
from termloom.assistant.tools import Tools
from termloom.cli.terminal import Slug

app = typer.Typer()


def _with_refusals(tool: Callable[..., str]) -> Callable[..., str]:
    """The SDK tells the assistant the message of no other exception."""

    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            return tool(**arguments)
        except InputError as error:
            raise ToolError(str(error)) from error

    return call


@app.command()
def mcp(
    slug: Slug,
    url: Annotated[str, typer.Option(help="A Termloom server to use, with the API token in TERMLOOM_TOKEN.")] = "",
    proposed: Annotated[bool, typer.Option("--proposed", help="Take in the terms that wait for approval.")] = False,
) -> None:
    """Serve the term base to an assistant, by the Model Context Protocol on standard input and output."""
    token = os.environ.get("TERMLOOM_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError("TERMLOOM_TOKEN does not hold a token. Make one on your account's page.")
    tools = Tools(Api(to_server(url, token) if url else to_data_folder(token), slug), proposed=proposed)
    server = MCPServer(
        "termloom", instructions=tools.instructions, version=metadata.version("termloom"), log_level="WARNING"
    )
    reading = (
        tools.terms_in_text,
        tools.check_translation,
        tools.look_up,
        tools.search_concordance,
        tools.concepts_without_definition,
    )
    for tool in (*reading, tools.propose_term, tools.propose_definition):
        hints = ToolAnnotations(read_only_hint=tool in reading, destructive_hint=False, open_world_hint=False)
        server.tool(annotations=hints, structured_output=False)(_with_refusals(tool))
    server.run()
