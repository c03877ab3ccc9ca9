"""llama.cpp's server, inside this process."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

import httpx2
import xllamacpp  # type: ignore[import-untyped]

from bot.domain.errors import SetupError

MOST_THREADS = 8
_SILENT = -1


class LlamaServer:
    """Loads a model and serves the Messages API on a free loopback port. Blocks while it loads."""

    def __init__(self, path: Path, window: int) -> None:
        # Any program or web page on this machine can reach a loopback port.
        self.key = secrets.token_urlsafe()
        try:
            _check_format(path)
            self._server = xllamacpp.Server(_parameters(path, window, self.key))
        except (RuntimeError, OSError) as error:
            raise SetupError(
                f"{path.name} could not be loaded. It may be damaged, or too big for this machine's memory. "
                "Name another model in LONGTALE_LOCAL_MODEL, or lower LONGTALE_MODEL_WINDOW."
            ) from error
        self.address: str = self._server.listening_address
        # llama.cpp lowers the window to what the model was trained on.
        props = httpx2.get(
            f"{self.address}/props",
            headers={"Authorization": f"Bearer {self.key}"},
            trust_env=False,
            timeout=60,
        )
        self.window: int = props.json()["default_generation_settings"]["n_ctx"]

    def stop(self) -> None:
        """Stop serving, and free the model's memory."""
        del self._server  # its destructor is the only way to stop it


def _check_format(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise SetupError(f"LONGTALE_LOCAL_MODEL must be a GGUF model, and {path.name} is not one.")


def _parameters(path: Path, window: int, key: str) -> object:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(path)
    parameters.hostnames = ["127.0.0.1"]
    parameters.port = 0
    parameters.api_keys = [key]
    parameters.ui = False
    parameters.endpoint_slots = False
    parameters.verbosity = _SILENT
    parameters.n_ctx = window
    parameters.n_parallel = 1
    parameters.warmup = False
    # A stop is noticed only between batches, so small ones keep Ctrl-C quick.
    parameters.n_batch = parameters.n_ubatch = 128
    # Saved prompts let tables take turns without rereading their stories. The default allows 8 GB.
    parameters.cache_ram_mib = 1024
    parameters.n_ctx_checkpoints = 4
    # On a CPU, thinking takes minutes and can use up max_tokens before the first word of story.
    parameters.enable_reasoning = 0
    parameters.default_template_kwargs = {"enable_thinking": "false"}
    parameters.sampling.reasoning_budget_tokens = 0
    # Small models fall into loops. DRY breaks those without punishing a name for coming up again.
    parameters.sampling.dry_multiplier = 0.8
    parameters.sampling.dry_penalty_last_n = 256
    for cpu in (parameters.cpuparams, parameters.cpuparams_batch):
        cpu.n_threads = _threads()
        cpu.poll = 0
    return parameters


def _threads() -> int:
    """Half the cores: the threads wait on each other, so one that loses its core stalls them all."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # not in a container, or in one with no limit
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, int(quota) // int(period))
    return max(1, min(cores // 2, MOST_THREADS))
