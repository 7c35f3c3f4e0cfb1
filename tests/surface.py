"""What a program can call. Run as a script, it lists that for whichever release it imports."""

import inspect
from importlib import import_module

from horsesense.live.apps import PANELS

GAMES = [f".{game}{part}" for game in ("best_of", "horse", "derby") for part in ("", ".plots")]


def public_things():
    """Each name that the Python reference shows, with what it stands for."""
    for module in (
        import_module(f"horsesense{name}") for name in ("", ".live", ".notebook", *GAMES)
    ):
        for name in module.__all__:
            yield f"{module.__name__}.{name}", getattr(module, name)


def _arguments(name, function):
    for place, p in enumerate(inspect.signature(function).parameters.values()):
        yield f"{name}({p.name}=)"
        if p.kind <= p.POSITIONAL_OR_KEYWORD:
            yield f"{name}({p.name}) in place {place}"
        if isinstance(p.default, int | float | str | None):
            yield f"{name}({p.name}={p.default!r})"
        elif p.default is not p.empty:
            yield f"{name}({p.name}) is optional"


def surface():
    for name, thing in public_things():
        yield name
        if inspect.isfunction(thing) or (inspect.isclass(thing) and "Error" not in name):
            yield from _arguments(name, thing)
        if inspect.isclass(thing):
            for member, value in inspect.getmembers_static(thing):
                if not member.startswith("_"):
                    yield f"{name}.{member}"
                    if inspect.isfunction(value):
                        yield from _arguments(f"{name}.{member}", value)
    for name, panel in PANELS.items():
        yield from (f"panel {name} {each.name}" for each in panel.controls if each.name[0] != "_")


if __name__ == "__main__":
    print(*surface(), sep="\n")
