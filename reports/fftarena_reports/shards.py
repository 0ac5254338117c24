"""Which folders are the shards of one run, and which of its shards are not there."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from fftarena_reports.fields import InputError
from fftarena_reports.formats import stretches
from fftarena_reports.parts import Part

#: More shards in a row than this are named by the first and the last.
_LONGEST_LISTED_STRETCH = 16


def _index(part: Part) -> int:
    return part.shard.index if part.shard else 0


def _grouped(parts: Iterable[Part], key: Callable[[Part], Hashable]) -> list[list[Part]]:
    groups: dict[Hashable, list[Part]] = {}
    for part in parts:
        groups.setdefault(key(part), []).append(part)
    return list(groups.values())


def _twins(parts: Sequence[Part]) -> list[Part] | None:
    return next((same for same in _grouped(parts, _index) if len(same) > 1), None)


def group_into_runs(parts: Iterable[Part]) -> list[list[Part]]:
    """The parts of each run, in the order of their indices."""
    runs = []
    for alike in _grouped(parts, lambda part: part.shard.identity if part.shard else part.folder):
        # The same command, run twice, gives shards that only their place tells apart.
        apart = _grouped(alike, lambda p: p.folder.resolve().parent) if _twins(alike) else [alike]
        for run in apart:
            if twins := _twins(run):
                raise InputError(
                    f"'{twins[0].folder}' and '{twins[1].folder}' are both shard {twins[0].shard}"
                    " of the same cases, seed and commit; give each run's shards a folder of their"
                    " own"
                )
            runs.append(sorted(run, key=_index))
    return runs


def name_shards(indices: Sequence[int], count: int) -> str:
    """Such as 'shard 2/4' or 'shards 1/4, 2/4'."""
    names = []
    for stretch in stretches(indices):
        if len(stretch) > _LONGEST_LISTED_STRETCH:
            names.append(f"{stretch[0]}/{count} to {stretch[-1]}/{count}")
        else:
            names += [f"{index}/{count}" for index in stretch]
    return f"{'shard' if len(indices) == 1 else 'shards'} {', '.join(names)}"


def name_parts(parts: Sequence[Part]) -> str:
    """Empty for a run that is not sharded."""
    shard = parts[0].shard
    return name_shards([_index(part) for part in parts], shard.count) if shard else ""


def missing_shards(parts: Sequence[Part]) -> str | None:
    count = parts[0].shard.count if parts[0].shard else 1
    if missing := sorted(set(range(count)) - set(map(_index, parts))):
        return f"{name_shards(missing, count)} {'is' if len(missing) == 1 else 'are'} missing"
    return None
