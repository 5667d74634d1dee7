import json
import sys
from typing import Annotated

import typer


def understand(
    kind: Annotated[
        str | None,
        typer.Argument(
            help="intent, yesno, dob, when, spelling, phone, code or email. Or just the caller's words, "
            "to see all that the line makes of them."
        ),
    ] = None,
    text: Annotated[str | None, typer.Argument(help="What the caller says.")] = None,
    locale: str = "en-US",
    question: Annotated[
        str, typer.Option(help="With no kind: the key of the question that was asked.")
    ] = "intent",
) -> None:
    """Show what the line makes of an utterance. With no arguments, read JSON lines from standard input."""
    from pydantic import ValidationError

    from ivr.cli.utterances import KINDS, Utterance
    from speech.matching.meaning import ModelUnavailable

    def show(line: str, where: str) -> bool:
        try:
            value = Utterance.model_validate_json(line).value()
        except ValidationError as error:
            problems = (": ".join([*map(str, each["loc"]), each["msg"]]) for each in error.errors())
            typer.echo(where + "; ".join(problems), err=True)
            return False
        print(json.dumps({"value": value}), flush=True)
        return True

    try:
        if kind is not None and kind not in KINDS and text is None:
            utterance = Utterance.model_validate({"kind": "intent", "text": kind, "locale": locale})
            typer.echo("\n".join(utterance.described(question)))
            raise typer.Exit
        if kind is not None:
            raise typer.Exit(0 if show(json.dumps({"kind": kind, "text": text, "locale": locale}), "") else 2)
        all_read = True
        for number, line in enumerate(sys.stdin.buffer, 1):
            if line.strip() and not show(line.decode("utf-8-sig", "replace"), f"line {number}: "):
                # Every line still gets its answer, so that those after it stay in step.
                print(json.dumps({"value": None}), flush=True)
                all_read = False
    except ModelUnavailable as error:
        typer.echo(error, err=True)
        all_read = False
    raise typer.Exit(0 if all_read else 2)
