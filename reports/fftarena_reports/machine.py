"""What a context.json says of the machine and the method."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from fftarena_reports.fields import Fields
from fftarena_reports.formats import rate, size
from fftarena_reports.records import LARGEST_COUNT, is_other_hardware

_BYTE_RATES = ("host_copy", "device_copy", "upload", "download", "two_way")


@dataclass(frozen=True)
class Machine:
    #: The model of the host and of each device; empty for a device that was unavailable. Sizes of
    #: memory are left out, since they differ a little between the nodes of one cluster.
    hardware: dict[str, str]
    #: For people, by heading.
    rows: dict[str, str]

    @property
    def summary(self) -> str:
        return "; ".join(dict.fromkeys(filter(None, self.hardware.values())))

    def differs_from(self, other: "Machine") -> bool:
        return is_other_hardware(self.hardware, other.hardware)


def _ceiling(name: str, value: float) -> str:
    text = rate(value).replace("/s", "B/s") if name in _BYTE_RATES else rate(value)
    return f"{name.replace('_', ' ')} {text}"


def _assignments(variables: Fields) -> str:
    return " ".join(f"{name}={value}" for name, value in variables.texts().items())


def _method(context: Fields) -> str:
    parts = []
    if "seed" in context and "threads" in context:
        parts.append(f"seed {context.integer('seed')}, {context.integer('threads')} threads")
    if context.flag("timed"):
        flushed = "flushed" if context.flag("flush_cache") else "left warm"
        parts.append(f"a device's L2 cache is {flushed} between samples")
    return "; ".join(parts)


def _unavailable(variants: Sequence[Fields]) -> str:
    names: dict[str, list[str]] = {}
    for variant in variants:
        if not variant.flag("available"):
            names.setdefault(variant.text("reason", ""), []).append(variant.text("name"))
    return "; ".join(f"{', '.join(group)}: {reason}" for reason, group in names.items())


def describe(context: Fields) -> Machine:
    hardware = {}
    rows = {"Command": shlex.join(context.words("command")), "Started": context.text("started", "")}
    if version := context.text("version", ""):
        rows["Program"] = f"fftarena {version}, commit {context.text('commit', 'unknown')}"
    if host := context.child("host"):
        hardware["host"] = f"{host.text('cpu')}, {host.integer('cores')} cores"
        rows["Host"] = f"{hardware['host']}, {size(host.number('memory_bytes', 0, LARGEST_COUNT))}"
    for device in context.children("devices"):
        name, details = device.text("name"), device.child("details").texts()
        hardware[name] = ""
        if device.flag("available"):
            hardware[name] = details.pop("name", name)
            rest = (f"{key.replace('_', ' ')} {value}" for key, value in details.items())
            rows[f"Device ({name})"] = ", ".join([hardware[name], *rest])
    variants = context.children("variants")
    libraries = {
        f"{name} {version}"
        for owner in context.children("suites") + variants
        for name, version in owner.child("libraries").texts().items()
    }
    rows["Libraries"] = ", ".join(sorted(libraries))
    rows["Vector instructions"] = "; ".join(
        dict.fromkeys(
            f"{variant.text('name')}: {instructions}"
            for variant in variants
            if (instructions := variant.text("vector_instructions", ""))
        )
    )
    for place, rates in context.child("ceilings").objects().items():
        ceilings = rates.numbers(0, LARGEST_COUNT).items()
        rows[f"Ceilings ({place})"] = ", ".join(_ceiling(*item) for item in ceilings)
    rows["Method"] = _method(context)
    rows["Input files"] = ", ".join(context.child("inputs").texts().values())
    rows["Environment"] = _assignments(context.child("environment"))
    rows["Set for a variant"] = "; ".join(
        f"{variant}: {_assignments(variables)}"
        for variant, variables in context.child("variant_environment").objects().items()
    )
    rows["Unavailable"] = _unavailable(variants)
    return Machine(hardware, {name: text for name, text in rows.items() if text})
