from typing import Annotated

import typer

from lexicon.models import User
from lexicon.projects.tokens import issue_token, revoke_token
from mlcore.errors import InputError
from termloom.cli.terminal import print_csv, say

app = typer.Typer()
group = typer.Typer(no_args_is_help=True)
app.add_typer(group, name="token", help="Make, list and revoke API tokens.")

Username = Annotated[str, typer.Argument(help="The account that the token acts as.", show_default=False)]


def _account(username: str) -> User:
    user = User.objects.filter(username=username, is_active=True).first()
    if not user:
        raise InputError(f"There is no account “{username}”. `termloom serve` prints a link that makes the first one.")
    return user


@group.command()
def create(username: Username, name: Annotated[str, typer.Option(help="What will use it.")] = "command line") -> None:
    """Print a new token. It is not shown again."""
    print(issue_token(_account(username), name))


@group.command("list")
def list_tokens(username: Username) -> None:
    """List an account's tokens."""
    columns = ["id", "name", "created_at", "last_used_on"]
    print_csv(columns, _account(username).api_tokens.order_by("pk").values_list(*columns))


@group.command()
def revoke(username: Username, token_id: Annotated[int, typer.Argument(help="Its id, from `token list`.")]) -> None:
    """Stop a token from working."""
    revoke_token(_account(username), token_id)
    say("Revoked.")
