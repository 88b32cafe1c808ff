"""Flags, made from the settings of the same name."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from worker import setting_types
from worker.settings import KEYPHRASE_SPECS, SPECS, Settings, default_of, load


def shown_default(name: str) -> str:
    """Return a setting's default as a user would type it, or nothing if it has none."""
    value = default_of(name)
    if isinstance(value, tuple):
        return ",".join(f"{item:g}" for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def setting_flags[Function: Callable[..., Any]](*names: str) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for name in reversed(names):
            spec, flag = SPECS[name], name.replace("_", "-")
            meaning = spec.help + (f"  [default: {default}]" if (default := shown_default(name)) else "")
            if spec.read is setting_types.switch:
                option = click.option(f"--{flag}/--no-{flag}", default=None, help=meaning)
            else:
                repeats = spec.read is setting_types.networks
                option = click.option(f"--{flag}", metavar=spec.metavar, multiple=repeats, help=meaning)
            function = option(function)
        return function

    return decorate


keyphrase_flags = setting_flags(*KEYPHRASE_SPECS)
network_flags = setting_flags("host_delay", "allow_network")


def settings_from(flags: Mapping[str, object]) -> Settings:
    return load(flags)
