"""The first start: ask for the token, the key and a cap, check them, and write `.env`."""

import asyncio
import math
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from getpass import getpass
from pathlib import Path

import aiohttp
import discord
from dotenv import set_key
from pydantic import SecretStr

from bot.domain.errors import SetupError
from bot.domain.model import Fault, Model, ModelError
from bot.logs import muted
from bot.models import open_model
from bot.models.api_errors import KEY, WORKSPACE
from bot.operator_policy import terms_of
from bot.settings import Settings, load_settings

PORTAL = "https://discord.com/developers/applications"
ENV_FILE = Path(".env")
# The bot never joins a voice channel, so these warnings would only worry the operator.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

WRONG_TOKEN = f"Discord did not accept DISCORD_TOKEN. Copy a new one at {PORTAL}, under Bot > Reset Token."
NO_DISCORD = "Discord cannot be reached. Check this machine's connection, then try again."
NO_INTENT = (
    f"The bot may not read messages yet. At {PORTAL}, under Bot, turn on Message Content Intent. "
    "To play through commands alone, set LONGTALE_MESSAGE_CONTENT=false instead."
)
NO_CERTIFICATE = (
    "Python could not verify Discord's certificate. On macOS, open your Python's folder in Applications, "
    "run Install Certificates.command, and try again. Elsewhere, check the clock, the system's CA certificates "
    "and any proxy."
)
PUBLIC_BOT = (
    "The bot is public, so anyone can invite it to a server and play at your cost. "
    f"At {PORTAL}, set Installation > Install Link to None, then turn off Bot > Public Bot. "
    "Or list your servers in LONGTALE_ALLOWED_SERVERS."
)
_PORTAL_STEPS = f"""
At {PORTAL}:
  1. Choose New Application, and name it.
  2. Under Installation, set Install Link to None and save. Until then the bot cannot be made private.
  3. Under Bot, turn off Public Bot, turn on Message Content Intent, and save.
  4. On the same page, choose Reset Token and copy the token."""


class Rejected(SetupError):
    """The service was reached and said no, so another answer may do. `setting` is the one at fault."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


@contextmanager
def plain_discord_errors() -> Iterator[None]:
    """Turn a failure to log in or connect to Discord into a `SetupError` that says what to do."""
    try:
        yield
    except discord.LoginFailure:
        raise Rejected(WRONG_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise SetupError(NO_INTENT) from None
    except discord.ConnectionClosed as error:
        closed = f"Discord closed the connection with code {error.code}."
        raise SetupError(WRONG_TOKEN if error.code == 4004 else closed) from None
    except discord.HTTPException as error:
        raise SetupError(f"Discord answered with error {error.status}. Try again in a few minutes.") from None
    except ssl.SSLCertVerificationError:
        raise SetupError(NO_CERTIFICATE) from None
    except (aiohttp.ClientError, ConnectionError, TimeoutError, discord.GatewayNotFound):
        raise SetupError(NO_DISCORD) from None


def usable_token(token: str) -> str:
    """Tidy a pasted Discord token, and refuse what could not even be sent as a header."""
    token = token.strip().removeprefix("Bot ")
    if not (token and token.isascii() and token.isprintable()):
        raise Rejected(WRONG_TOKEN)
    return token


def bare_client() -> discord.Client:
    """Make a client with no commands, for asking Discord about the application."""
    return discord.Client(intents=discord.Intents(guilds=True))


def may_read_messages(application: discord.AppInfo) -> bool:
    """Whether the application has the Message Content Intent."""
    return application.flags.gateway_message_content or application.flags.gateway_message_content_limited


def is_open_to_strangers(application: discord.AppInfo, settings: Settings) -> bool:
    """Whether anyone can invite the bot and play at the operator's cost."""
    return application.bot_public and not settings.allowed_servers


def model_names(settings: Settings) -> list[str]:
    """Every model that a campaign may call."""
    names = [
        settings.narrator_model,
        settings.scribe,
        settings.planner,
        settings.facts,
        *terms_of(settings).models,
    ]
    return list(dict.fromkeys(filter(None, names)))


async def check_model(model: Model, settings: Settings) -> None:
    """Check the key and the models, and raise for a wrong one.

    An outage only warns: it will pass without the operator.
    """
    try:
        with muted():
            caveats = [(await model.describe(name)).caveat for name in model_names(settings)]
    except ModelError as error:
        if error.fault is Fault.ACCOUNT:
            raise Rejected(error.for_operator, error.setting) from None
        caveats = [f"{error.for_operator}\nGoing on without checking the model's settings."]
    for caveat in dict.fromkeys(filter(None, caveats)):
        print(caveat, flush=True)


def set_up(settings: Settings) -> Settings:
    """Run the set-up wizard, and return the settings as they stand once the answers are saved."""
    print("Longtale is not set up yet. A few questions will do it; tokens and keys stay hidden as you paste.")
    try:
        answers = {"DISCORD_TOKEN": _ask_token(settings)}
        answers |= _check_given_key(settings) if settings.anthropic_api_key else _ask_key(settings)
        billed = settings.anthropic_api_key or KEY in answers
        if billed and "monthly_usd" not in settings.model_fields_set:
            answers["LONGTALE_MONTHLY_USD"] = cap = _ask_cap(settings.server_monthly_usd)
            if "server_monthly_usd" not in settings.model_fields_set:
                answers["LONGTALE_SERVER_MONTHLY_USD"] = cap
    except (EOFError, KeyboardInterrupt):
        raise SetupError("Set-up stopped, and nothing was saved.") from None
    _save(answers)
    print(f"\nSaved in {ENV_FILE.resolve()}. Start Longtale from this folder and it will not ask again.\n")
    return load_settings()


def _ask_token(settings: Settings) -> str:
    print(_PORTAL_STEPS)
    while True:
        try:
            token = usable_token(getpass("Discord token: "))
            application = asyncio.run(_application(token))
        except Rejected as error:
            print(error)
            continue
        print(f"That is the token of {application.name}.")
        if settings.message_content and not may_read_messages(application):
            print(NO_INTENT)
        if is_open_to_strangers(application, settings):
            print(PUBLIC_BOT)
        return token


async def _application(token: str) -> discord.AppInfo:
    with plain_discord_errors():
        async with bare_client() as client:
            await client.login(token)
            return client.application or await client.application_info()


def _ask_key(settings: Settings) -> dict[str, str]:
    otherwise = "the server at ANTHROPIC_BASE_URL" if settings.anthropic_base_url else "a local model"
    print("\nClaude tells the best stories. Make a key at https://platform.claude.com, under API keys.")
    print(f"Or just press Enter to use {otherwise}, at no cost.")
    while key := getpass("Claude key: ").strip():
        try:
            return {KEY: key} | _ask_workspace(
                settings.model_copy(update={"anthropic_api_key": SecretStr(key)})
            )
        except SetupError as error:
            print(error)
    return {}


def _check_given_key(settings: Settings) -> dict[str, str]:
    """A key that was set beforehand may still need a workspace. Any other fault stops the start that follows."""
    try:
        return _ask_workspace(settings)
    except SetupError:
        return {}


def _ask_workspace(settings: Settings) -> dict[str, str]:
    """Check the key, and ask for a workspace for as long as that is what the API refuses."""
    answers: dict[str, str] = {}
    while True:
        try:
            asyncio.run(_check_key(settings))
            return answers
        except Rejected as error:
            if error.setting != WORKSPACE:
                raise
            print(error)
        print("Copy the workspace's id from https://platform.claude.com, under Settings > Workspaces.")
        if not (workspace := input("Workspace id (wrkspc_...): ").strip().strip("'\"")):
            raise Rejected("Without one, use a key that is scoped to a workspace.")
        answers = {WORKSPACE: workspace}
        settings = settings.model_copy(update={"anthropic_workspace_id": workspace})


async def _check_key(settings: Settings) -> None:
    model = open_model(settings)
    try:
        await check_model(model, settings)
    finally:
        await model.close()


def _ask_cap(default: float) -> str:
    print("\nThe bot stops calling Claude for the rest of a month once it has spent its cap.")
    while True:
        answer = input(f"Monthly cap in US dollars [{default:g}]: ").strip().removeprefix("$")
        try:
            cap = float(answer or default)
        except ValueError:
            cap = math.nan
        if 0 < cap < math.inf:
            return f"{cap:g}"
        print("Give a number above 0, such as 20 or 7.50.")


def _save(answers: dict[str, str]) -> None:
    path = ENV_FILE.resolve()
    try:
        # Private before any secret is in it.
        path.touch(mode=0o600)
        path.chmod(0o600)
        for name, value in answers.items():
            set_key(path, name, value, quote_mode="never")  # Docker's --env-file would keep the quotes
    except OSError as error:
        raise SetupError(f"{path} cannot be written: {error.strerror}.") from None
