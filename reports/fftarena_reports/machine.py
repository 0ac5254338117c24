"""A run's context, as the rows of a table."""

import shlex
from typing import Any

from fftarena_reports.formats import rate, size
from fftarena_reports.results import InputError, Run

_BYTE_RATES = ("host_copy", "device_copy", "upload", "download", "two_way")


def _ceiling(name: str, value: float) -> str:
    text = rate(value).replace("/s", "B/s") if name in _BYTE_RATES else rate(value)
    return f"{name.replace('_', ' ')} {text}"


def _assignments(variables: dict[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in variables.items())


def _rows(context: dict[str, Any]) -> dict[str, str]:
    rows = {"Command": shlex.join(context.get("command", []))}
    rows["Started"] = context.get("started", "")
    if "version" in context:
        rows["Program"] = f"fftarena {context['version']}, commit {context.get('commit')}"
    if host := context.get("host"):
        rows["Host"] = f"{host['cpu']}, {host['cores']} cores, {size(host['memory_bytes'])}"
    for device in context.get("devices", []):
        if device["available"]:
            details = dict(device["details"])
            name = details.pop("name")
            rest = (f"{key.replace('_', ' ')} {value}" for key, value in details.items())
            rows[f"Device ({device['name']})"] = ", ".join([name, *rest])
    variants = context.get("variants", [])
    libraries = {
        f"{name} {version}"
        for owner in context.get("suites", []) + variants
        for name, version in owner.get("libraries", {}).items()
    }
    rows["Libraries"] = ", ".join(sorted(libraries))
    for place, rates in context.get("ceilings", {}).items():
        rows[f"Ceilings ({place})"] = ", ".join(_ceiling(*item) for item in rates.items())
    if "seed" in context:
        rows["Method"] = f"seed {context['seed']}, {context['threads']} threads"
    if context.get("timed"):
        flushed = "flushed" if context["flush_cache"] else "left warm"
        rows["Method"] += f"; a device's L2 cache is {flushed} between samples"
    rows["Input files"] = ", ".join(context.get("inputs", {}).values())
    rows["Environment"] = _assignments(context.get("environment", {}))
    rows["Set for a variant"] = "; ".join(
        f"{variant}: {_assignments(variables)}"
        for variant, variables in context.get("variant_environment", {}).items()
    )
    rows["Unavailable"] = "; ".join(
        f"{variant['name']}: {variant['reason']}"
        for variant in variants
        if not variant["available"]
    )
    return {name: text for name, text in rows.items() if text}


def describe(run: Run) -> dict[str, str]:
    try:
        return _rows(run.context)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{run.folder / 'context.json'} is damaged: {error!r}") from error
