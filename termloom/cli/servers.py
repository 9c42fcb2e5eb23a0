import signal
import sys
from typing import Annotated

import typer
from django.urls import reverse

from lexicon.links import issue_link
from lexicon.models import SignInLink
from termloom import demo as sample
from termloom import serving
from termloom.cli.terminal import progress_bar, say
from termloom.workers import Workers

app = typer.Typer()

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")]


@app.command()
def demo(port: Port = 8000) -> None:
    """Build the sample projects if they are absent, serve them, and print a link that signs in."""
    server = serving.listen("127.0.0.1", port)
    with progress_bar() as progress:
        visitor = sample.prepare(progress, say)
    token = issue_link(SignInLink.Purpose.SIGN_IN, user=visitor)
    landing = reverse("home", args=[sample.SYNONYM_PROJECT])
    print(f"Open {serving.address(server)}{reverse('sign-in-link', args=[token])}?next={landing}", flush=True)
    serving.run(server, with_workers=True)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1", port: Port = 8000
) -> None:
    """Run the web server and, unless REDIS_URL is set, a worker."""
    server = serving.listen(host, port)
    print(serving.welcome(server), flush=True)
    serving.run(server)


@app.command()
def worker(
    concurrency: Annotated[int, typer.Option(min=1, help="How many heavy jobs or shards to run at once.")] = 1,
) -> None:
    """Run a Celery worker."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    Workers(concurrency).run()
