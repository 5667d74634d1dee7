"""`ivr staff`: the console's accounts."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from typing import Annotated, NoReturn, TypeVar

import typer

from ivr.cli.installation import installation, open_database, stop
from ivr.services.staff.accounts import Accounts, account_name
from ivr.storage.audit import Audit
from ivr.storage.staff import Role

T = TypeVar("T")
Name = Annotated[str, typer.Argument(help="What they log in as. Letter case does not matter.")]

ROLES = "The desk has the inbox, calls and texts. A manager has everything, and is what a new account is."

staff = typer.Typer(help="Add, remove and list the accounts that can open the console.", no_args_is_help=True)


@staff.command()
def add(
    name: Name, role: Annotated[Role | None, typer.Option(help=ROLES, case_sensitive=False)] = None
) -> None:
    """Add an account, or give one a new password. The password is asked for, or read from a pipe."""
    installation()
    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    try:
        replaced = _with_accounts(
            lambda accounts: accounts.add(name, password, role), "set the password of", name, create=True
        )
    except ValueError as error:
        stop(error)
    typer.echo(
        f"Changed the password of {account_name(name)}." if replaced else f"Added {account_name(name)}."
    )


@staff.command()
def remove(name: Name) -> None:
    """Remove an account, log it out at once, and free the tasks that it has claimed."""

    async def remove(accounts: Accounts) -> None:
        if not await accounts.store.remove(account_name(name)):
            _no_such(name)

    _with_accounts(remove, "removed the account", name)
    typer.echo(f"Removed {account_name(name)}.")


@staff.command("role")
def set_role(name: Name, role: Annotated[Role, typer.Argument(help=ROLES, case_sensitive=False)]) -> None:
    """Change what an account may do, at once."""

    async def change(accounts: Accounts) -> None:
        if not await accounts.store.set_role(account_name(name), role):
            _no_such(name)

    _with_accounts(change, f"gave the {role} role to", name)
    typer.echo(f"{account_name(name)} now has the {role} role.")


@staff.command("list")
def list_(roles: Annotated[bool, typer.Option("--roles", help="Give each one's role.")] = False) -> None:
    """List the accounts."""
    found = _with_accounts(lambda accounts: accounts.store.roles())
    lines = (f"{name} ({role})" if roles else name for name, role in found.items())
    typer.echo("\n".join(lines) or "No accounts yet. Add one with `ivr staff add NAME`.")


def _no_such(name: str) -> NoReturn:
    stop(f"There is no account called {account_name(name)}. `ivr staff list` shows them.")


def _with_accounts(
    work: Callable[[Accounts], Awaitable[T]], action: str = "", name: str = "", *, create: bool = False
) -> T:
    async def run() -> T:
        async with open_database(installation()[0], create=create) as database:
            result = await work(Accounts(database))
            if action:
                await Audit(database).record("(command line)", action, account_name(name))
            return result

    return asyncio.run(run())
