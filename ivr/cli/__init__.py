"""The `ivr` command."""

import typer

from ivr.cli.catalogue import catalogue
from ivr.cli.sandbox import call, demo, rehearse
from ivr.cli.serve import serve
from ivr.cli.setup import check, connect, fallback, init
from ivr.cli.staff import staff
from ivr.cli.understand import understand
from ivr.cli.upkeep import backup, erase, restore, rotate_key

main = typer.Typer(
    help="A phone line for medical practices.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"terminal_width": 110, "max_content_width": 110},
)
main.command()(demo)
main.command()(call)
main.command()(init)
main.command()(catalogue)
main.command()(check)
main.command()(rehearse)
main.command()(connect)
main.command()(fallback)
main.command()(serve)
main.add_typer(staff, name="staff")
main.command()(erase)
main.command()(backup)
main.command()(restore)
main.command()(rotate_key)
main.command()(understand)
