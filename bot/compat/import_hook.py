"""Makes each old path in `aliases.py` import as the very object that its new path does."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from bot.compat.aliases import ALIASES

# By the module that is asked for them: what was renamed in it, or moved out of it.
_OLD_NAMES: defaultdict[str, dict[str, str]] = defaultdict(dict)
for _old, _new in ALIASES.items():
    if ":" in _old:
        _module, _name = _old.split(":")
        _OLD_NAMES[ALIASES.get(_module, _module)][_name] = _new


def install() -> None:
    """Put the hook ahead of Python's own finders, once."""
    if not any(isinstance(each, _Finder) for each in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in ALIASES and name not in _OLD_NAMES:
            return None
        parent = name.rpartition(".")[0]
        # Under a folder's old name, its files would be loaded a second time.
        spec = PathFinder.find_spec(name, path) if sys.modules[parent].__name__ == parent else None
        if spec and spec.origin:  # with none, it is a folder that an upgrade left empty
            spec.loader = _WithOldNames(name, spec.origin)
            return spec
        return ModuleSpec(name, _Moved()) if name in ALIASES else None


class _Moved(Loader):
    """Loads a module from where it is now."""

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = import_module(ALIASES[spec.name])
        self._own_spec = module.__spec__
        return module

    def exec_module(self, module: ModuleType) -> None:
        module.__spec__ = self._own_spec  # which the import has just replaced


class _WithOldNames(SourceFileLoader):
    """Loads a module as usual. Its old names are looked up only when asked for, so they add no circular import."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_old_name, module.__name__)
        if "__all__" in vars(module):  # so that `import *` still brings them
            vars(module)["__all__"] += _OLD_NAMES.get(module.__name__, ())


def _old_name(module: str, name: str) -> Any:
    if name == "__all__":
        now = ALIASES.get(module, module)
        return [*(each for each in vars(import_module(now)) if each[0] != "_"), *_OLD_NAMES.get(now, ())]
    if name in _OLD_NAMES.get(module, ()):
        return resolve_name(_OLD_NAMES[module][name])
    if module in ALIASES and not name.startswith(
        "_"
    ):  # a folder has taken the name of a file that moved into it
        return getattr(import_module(ALIASES[module]), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")
