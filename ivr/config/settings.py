"""Secrets and addresses from the environment, and the reading of both kinds of settings."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from ivr.clock import Clock
from ivr.config import practice_file
from ivr.config.findings import Finding
from ivr.config.practice import Practice
from ivr.storage.database import Database
from ivr.storage.vault import Vault
from ivr.wording.overrides import problems_in
from speech.values.phones import to_e164

LOOPBACK = ("localhost", "127.0.0.1", "::1")
TWILIO_API = "https://api.twilio.com"
RSI_SETTINGS = 4
ADVICE = {
    "missing": "must be set",
    "string_type": "write it in quotes",
    "dict_type": "write it as a table, under a [heading]",
}


class SettingsError(Exception):
    """Says what is wrong and where, for whoever runs the line."""


class Refused(Exception):
    def __init__(self, findings: list[Finding]) -> None:
        self.findings = findings


def _secure_url(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if not parts.hostname or parts.scheme not in ("https", "http"):
        raise ValueError("give the whole address, starting with https://")
    if parts.scheme == "http" and parts.hostname not in LOOPBACK:
        raise ValueError("use https://; plain http is allowed only for loopback")
    return url


def _e164(written: str) -> str:
    if number := to_e164(written.removeprefix("whatsapp:"), "US"):
        return number
    raise ValueError("write the number as Twilio shows it, such as +15125550100")


def _database_url(url: SecretStr) -> SecretStr:
    with suppress(ArgumentError, ValueError):
        if make_url(url.get_secret_value()).get_backend_name() in ("sqlite", "postgres", "postgresql"):
            return url
    raise ValueError("write it as sqlite:///path or postgresql://user:password@host/name")


E164 = Annotated[str, AfterValidator(_e164)]
Url = Annotated[str, AfterValidator(_secure_url)]
BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]


class Settings(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    ivr_public_url: BaseUrl
    ivr_secret_key: SecretStr = Field(min_length=32)
    ivr_other_secret_key: SecretStr | None = None
    ivr_metrics_token: SecretStr | None = None
    ivr_practice_file: Path = Path("practice.toml")
    ivr_model_dir: Path | None = None
    database_url: Annotated[SecretStr, AfterValidator(_database_url)] = SecretStr(
        "sqlite:///practice-line.sqlite3"
    )

    twilio_account_sid: str
    twilio_auth_token: SecretStr
    twilio_phone_number: E164
    twilio_api_base_url: BaseUrl = TWILIO_API
    twilio_fallback_url: Url | None = None
    twilio_sms_fallback_url: Url | None = None
    twilio_whatsapp_number: E164 | None = None
    twilio_whatsapp_content_sid: str | None = None

    rsi_api_base_url: BaseUrl | None = None
    rsi_oauth_token_url: Url | None = None
    rsi_client_id: str | None = None
    rsi_client_secret: SecretStr | None = None

    doctorsa_base_url: BaseUrl | None = None

    def database(self, clock: Clock, file: Path | None = None) -> Database:
        """The line's database, or another in a file, under the same keys."""
        other = self.ivr_other_secret_key
        vault = Vault(self.ivr_secret_key.get_secret_value(), other.get_secret_value() if other else None)
        return Database(f"sqlite:///{file}" if file else self.database_url.get_secret_value(), vault, clock)

    @model_validator(mode="after")
    def _has_a_service(self) -> Self:
        missing = [name.upper() for name, value in self if name.startswith("rsi_") and value is None]
        if 0 < len(missing) < RSI_SETTINGS:
            raise ValueError(f"RSI also needs {', '.join(missing)}")
        if missing and not self.doctorsa_base_url:
            raise ValueError(f"set DOCTORSA_BASE_URL, or {', '.join(missing)}, or all of them")
        return self


class _FromEnvironment(BaseSettings, Settings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )


def load_settings() -> Settings:
    try:
        return _FromEnvironment()  # type: ignore[call-arg]
    except UnicodeDecodeError:
        raise SettingsError(".env: save the file as UTF-8.") from None
    except ValidationError as error:
        problems = (": ".join([*map(str.upper, key), advice]) for key, advice in _problems(error))
        raise SettingsError("\n  ".join(["The environment or .env:", *problems])) from None


def load_practice(path: Path) -> Practice:
    try:
        text = path.read_text("utf-8-sig")
        practice = Practice.model_validate(practice_file.parse(text))
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}. Run `ivr init`, or set IVR_PRACTICE_FILE.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"{path}: save the file as UTF-8.") from None
    except ValidationError as error:
        located = (_in_file(text, key, advice) for key, advice in _problems(error))
        raise SettingsError("\n  ".join([f"{path}:", *located])) from None
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from None
    if problems := list(problems_in(practice)):
        raise SettingsError("\n  ".join([f"{path}:", *problems]))
    return practice


def read_practice(written: dict[str, Any]) -> Practice:
    """Raises Refused."""
    try:
        practice = Practice.model_validate(written)
    except ValidationError as error:
        raise Refused([Finding("FAIL", advice, tuple(key)) for key, advice in _problems(error)]) from None
    if problems := [Finding("FAIL", problem) for problem in problems_in(practice)]:
        raise Refused(problems)
    return practice


def _problems(error: ValidationError) -> Iterator[tuple[list[str], str]]:
    """Each one's path of keys, and what to do. The values stay out, since some are secrets."""
    for problem in error.errors():
        if problem["type"] != "default_factory_not_called":
            key = [part for part in problem["loc"] if isinstance(part, str) and "[" not in part]
            advice = ADVICE.get(problem["type"], problem["msg"].removeprefix("Value error, "))
            yield from ((key, each) for each in advice.split("\n  "))


def _in_file(text: str, key: list[str], advice: str) -> str:
    # Advice about a table opens with the key in it that is at fault.
    line = practice_file.line_of(text, [*key, advice.partition(":")[0]])
    return line + ": ".join(filter(None, [".".join(key), advice]))
