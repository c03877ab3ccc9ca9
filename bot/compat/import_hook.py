"""Makes each old path in `aliases.py` import as the very object that its new path does."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from bot.compat.aliases import ALIASES

# Folders that are gone. Each imports as an empty one, under which its files' old paths are found.
_OLD_FOLDERS = {old.rpartition(".")[0] for old in ALIASES if ":" not in old}
# By the module that is asked for them: what was renamed in it, or moved out of it.
_OLD_NAMES: defaultdict[str, dict[str, str]] = defaultdict(dict)
for _old, _new in ALIASES.items():
    if ":" in _old:
        _module, _name = _old.split(":")
        _OLD_NAMES[_module][_name] = _OLD_NAMES[ALIASES.get(_module, _module)][_name] = _new
# What each setting of an old name replaced. Patching tools do not find such a name in the module's dictionary, so they
# undo a patch by deleting it, which must bring back the value from before.
_DISPLACED: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)


def install() -> None:
    """Put the hook ahead of Python's own finders, once."""
    if not any(isinstance(each, _Finder) for each in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        has_old_names = name in ALIASES or name in _OLD_NAMES
        if not (has_old_names or name in _OLD_FOLDERS):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:  # with none, it is a folder that an upgrade left empty
            if has_old_names:
                spec.loader = _WithOldNames(name, spec.origin)
            return spec
        return ModuleSpec(name, _Moved()) if name in ALIASES else ModuleSpec(name, None, is_package=True)


class _Moved(Loader):
    """Loads a module from where it is now."""

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = import_module(ALIASES[spec.name])
        self._own_spec = module.__spec__
        return module

    def exec_module(self, module: ModuleType) -> None:
        module.__spec__ = self._own_spec  # which the import has just replaced


class _WithOldNames(SourceFileLoader):
    """Loads a module as usual, and then has it answer to its old names."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if "__all__" in vars(module):  # so that `import *` still brings them
            vars(module)["__all__"] += _OLD_NAMES.get(module.__name__, ())
        module.__class__ = _Forwarding


class _Forwarding(ModuleType):
    """Reads and sets an old name where it is now. That is imported only then, so it adds no circular import."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            now = ALIASES.get(self.__name__, self.__name__)
            return [*(each for each in vars(import_module(now)) if each[0] != "_"), *_OLD_NAMES.get(now, ())]
        if home := _home(self, name):
            return getattr(*home)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if home := _home(self, name):
            if hasattr(*home):
                _DISPLACED[self.__name__, name].append(getattr(*home))
            setattr(*home, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        if not (home := _home(self, name)):
            super().__delattr__(name)
        elif displaced := _DISPLACED[self.__name__, name]:
            setattr(*home, displaced.pop())
        else:
            delattr(*home)


def _home(module: ModuleType, name: str) -> tuple[ModuleType, str] | None:
    """Where an old name of this module is now. None for any other name."""
    own = module.__name__
    if name in vars(module) or name.startswith("__"):
        return None
    if name in _OLD_NAMES.get(own, ()):
        path, new_name = _OLD_NAMES[own][name].split(":")
        return import_module(path), new_name
    # A folder that has taken the name of a file stands in for it, except for the files that are in the folder.
    if own in ALIASES and not PathFinder.find_spec(f"{own}.{name}", module.__path__):
        return import_module(ALIASES[own]), name
    return None
