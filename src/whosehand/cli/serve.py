"""whosehand serve"""

from typing import Annotated

from typer import Option, Typer

import whosehand
from whosehand.cli.options import Db
from whosehand.cli.session import named
from whosehand.errors import UsageError, WhosehandError

app = Typer()


@app.command()
def serve(
    port: Annotated[int, Option(metavar="N", help="With 0, any free port is taken.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    db: Db = None,
) -> None:
    """Open the workbench in your browser. Only this machine can reach it."""
    if not 0 <= port <= 65535:
        raise UsageError("--port runs from 0 to 65,535. Give a number in that range.")
    from whosehand.web import server

    try:
        listener = server.listen(port)
    except OSError as error:
        raise WhosehandError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
    with listener, whosehand.open(named(db)) as workspace:
        server.serve(workspace, listener, browse=not no_browser)
