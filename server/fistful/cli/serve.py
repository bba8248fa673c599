"""`fistful serve`."""

from typing import Annotated

from typer import Option

from fistful import __version__
from fistful.cli.arguments import DEFAULT_DATA, Data
from fistful.cli.output import say
from fistful.store.codes import CODE_MINUTES, issue_code
from fistful.store.database import Database
from fistful.web.config import DEFAULT_COMMAND_RATE, DEFAULT_PORT, Config, read_address


def serve(
    host: Annotated[
        str, Option(envvar="FISTFUL_HOST", metavar="ADDRESS", help="0.0.0.0 lets other computers in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(envvar="FISTFUL_PORT", min=0, max=65535, metavar="N", help="0 picks a free one.")
    ] = DEFAULT_PORT,
    data: Data = DEFAULT_DATA,
    public_url: Annotated[
        str | None, Option(envvar="FISTFUL_PUBLIC_URL", metavar="URL", help="The address that players use.")
    ] = None,
    command_rate: Annotated[
        int, Option(envvar="FISTFUL_COMMAND_RATE", min=1, metavar="N", help="Messages a second for each user.")
    ] = DEFAULT_COMMAND_RATE,
) -> None:
    """Start the server, and print what to paste into Foundry.

    Example: fistful serve --host 0.0.0.0
    """
    from fistful.web import server

    config = Config(data, host, port, read_address(public_url) if public_url else None, command_rate)
    server.serve(config, lambda database, bound: _welcome(config, database, bound))


def _welcome(config: Config, database: Database, port: int) -> None:
    everywhere = config.host in ("0.0.0.0", "::")
    host = "localhost" if everywhere else f"[{config.host}]" if ":" in config.host else config.host
    address = config.public_url or f"http://{host}:{port}"
    say(f"Fistful {__version__} is listening on port {port}. Press Ctrl+C to stop it.", "bold")
    say()
    say("1. In Foundry's setup screen, choose Add-on Modules, Install Module, and paste this manifest address:")
    say(f"     {address}/module/module.json", "bold cyan")
    say("2. Enable Fistful in your world. Open Game Settings > Configure Settings > Fistful > Fistful settings.")
    say(f"   Type {address} as the Server address, and press Pair with this pairing code:")
    say(f"     {issue_code(database)}", "bold cyan")
    say(f"   It works once, within {CODE_MINUTES} minutes. `fistful pair` makes another.")
    say()
    say(f"Try rules without Foundry at {address}/")
    say(f"Worlds are kept in {config.data}")
    if config.public_url:
        return
    if everywhere:
        say(
            f"For players on other computers, the Server address is Foundry's invitation link with port {port}.",
            "yellow",
        )
    elif config.host in ("127.0.0.1", "localhost", "::1"):
        say("Only this computer can connect. To let players in, start again with --host 0.0.0.0", "yellow")
