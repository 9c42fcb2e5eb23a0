import threading
from pathlib import Path
from typing import Annotated

import typer
from django.conf import settings
from django.urls import reverse

from lexicon.models import SignInLink
from lexicon.projects.links import issue_link
from termloom import demo as sample
from termloom.cli.terminal import progress_bar, say
from termloom.server import serving
from termloom.server.presence import present_as
from termloom.server.workers import Workers

app = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")]


@app.command()
def demo(
    port: Port = 8000, browser: Annotated[bool, typer.Option(help="Open the demo in the browser.")] = True
) -> None:
    """Build the sample project if it is absent, serve it, and open it in the browser, signed in."""
    with serving.listening("127.0.0.1", port) as listener:
        with progress_bar() as progress:
            visitor = sample.prepare(progress, say)
        landing = reverse("home", args=[sample.SLUG])

        def new_link() -> str:
            link = reverse("sign-in-link", args=[issue_link(SignInLink.Purpose.SIGN_IN, user=visitor)])
            return f"{serving.address(listener)}{link}?next={landing}"

        print(f"Open {new_link()}", flush=True)
        say("Leave this window open while you work. Ctrl-C stops Termloom.")
        if browser:
            serving.open_in_browser(new_link())  # a link works once
        serving.run(listener, with_workers=True)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    processes: Annotated[
        int | None,
        typer.Option(min=1, help="Web processes. By default 1 on SQLite, and one a core up to 4 on PostgreSQL."),
    ] = None,
) -> None:
    """Run the web server and, unless REDIS_URL is set, a worker."""
    with serving.listening(host, port) as listener:
        print(serving.welcome(listener), flush=True)
        if host in serving.EVERY_ADDRESS and not settings.TERMLOOM_URL:
            say("To let other machines in, set TERMLOOM_URL to the address that people will open.")
        serving.run(listener, processes=processes or serving.usual_processes())


@app.command()
def worker(
    concurrency: Annotated[int, typer.Option(min=1, help="How many heavy jobs or shards to run at once.")] = 1,
    alive_file: Annotated[
        Path | None, typer.Option(help="A file to touch every few seconds while all is well.")
    ] = None,
) -> None:
    """Run a Celery worker."""
    serving.exit_on_termination()
    with present_as("worker", not_beside=["restore"]):
        Workers(concurrency, alive_file).run(threading.Event())
