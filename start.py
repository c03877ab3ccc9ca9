#!/usr/bin/env python3
"""Set up Longtale in .venv if need be, then start it. Needs only Python 3.11 or later.

python3 start.py                 run the Discord bot
python3 start.py play            play at this terminal (any other arguments go to `longtale` too)
python3 start.py test [ARGS]     run the tests
"""

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")
INSTALLED = VENV / "longtale-installed"
PIP = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input"]
PIP += ["--constraint", "constraints.txt"]
# Compiled packages that Longtale runs without, and what is lost where they have no wheel.
OPTIONAL: dict[tuple[str, ...], str] = {
    ("onnxruntime", "onnx", "tokenizers", "safetensors"): (
        "Search goes by keyword alone, so the GM finds an old turn less often when it is put in other words."
    ),
    ("xllamacpp",): "There is no embedded model. Use a Claude key, or a server such as Ollama.",
    ("pystemmer",): "Indexing a story is slower, with the same results.",
    **({} if os.name == "nt" else {("uvloop",): "A busy bot takes more CPU."}),
}


def set_up(for_tests: bool) -> None:
    # The folder counts too: an editable install and its scripts hold absolute paths.
    recipe = [bytes(ROOT), *((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))]
    version = hashlib.sha256(b"\0".join(recipe)).hexdigest()
    wanted = {version, "dev"} if for_tests else {version}
    if PYTHON.exists() and INSTALLED.exists() and wanted <= set(INSTALLED.read_text().split()):
        return

    print("Installing Longtale's packages into .venv. This takes a minute or two, once.", file=sys.stderr)
    # A creation that was interrupted leaves Python there without pip.
    if not (PYTHON.exists() and any(BIN.glob("pip*"))):
        step(
            [sys.executable, "-m", "venv", "--clear", str(VENV)],
            "Could not make .venv. On Debian and Ubuntu, install the python3-venv package first.",
        )
    INSTALLED.unlink(missing_ok=True)
    if install(for_tests):
        INSTALLED.write_text(" ".join(wanted))


def install(for_tests: bool) -> bool:
    """Return False if something optional is worth another try on the next start."""
    import tomllib  # not in the Pythons that main turns away

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = project["dependencies"] + (project["optional-dependencies"]["dev"] if for_tests else [])
    needed = {re.split(r"[^\w.-]", each)[0]: each for each in listed}
    # Without their markers, as pip knows better than those which wheels there are today.
    optional = {
        lost: [needed.pop(name).partition(";")[0] for name in names] for names, lost in OPTIONAL.items()
    }
    failure = "Could not install the packages. pip's reason is above."
    step([*PIP, *needed.values()], failure)
    step([*PIP, "--no-deps", "--editable", "."], failure)
    settled = [install_optional(packages, lost) for lost, packages in optional.items()]
    return all(settled)


def install_optional(packages: list[str], lost: str) -> bool:
    """Return False if they failed for another reason than that they have no wheel."""
    tried = subprocess.run(
        [*PIP, "--only-binary", ":all:", *packages],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if not tried.returncode:
        return True
    lacking = re.search(r"(?:No matching distribution found for|Cannot install) ([\w.-]+)", tried.stderr)
    if lacking and "Retrying" not in tried.stderr:  # which is how pip tells of a network that is down
        print(
            f"Going on without {lacking[1]}, which has no build for this Python and machine.", file=sys.stderr
        )
        print(f"  {lost}", file=sys.stderr)
        return True
    print(f"{tried.stderr.strip()}\nGoing on without that until the next start. {lost}", file=sys.stderr)
    return False


def step(command: list[str], failure: str) -> None:
    # Standard input and output belong to the game, which may be in a pipe.
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit(failure)


def hand_over(command: list[str]) -> None:
    if os.name != "nt":
        os.execv(command[0], command)  # so that signals reach the program itself
    # Windows has no real exec, and sends Ctrl-C to the child as well.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before pip can check)
        sys.exit(f"Longtale needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    for_tests = arguments[:1] == ["test"]
    try:
        set_up(for_tests)
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Run the same command to go on.")
    if for_tests:
        os.chdir(ROOT)
        hand_over([str(PYTHON), "-m", "pytest", "-n", "2", *arguments[1:]])
    else:
        hand_over([str(BIN / "longtale"), *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
