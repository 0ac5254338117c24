"""The decorator that makes a function or a class a variant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

SuiteName = Literal["fft", "nufft", "fk20", "lattice"]
Device = Literal["host", "cuda"]
ArrayLibrary = Literal["numpy", "torch", "cupy", "jax"]
#: In the order of the C++ enum.
Role = Literal["peer", "baseline", "own"]
#: As in the C++ interfaces. The last two are of `fk20`, and the others of `fft`.
Capability = Literal[
    "high_rank",
    "norm",
    "negative_strides",
    "broadcast",
    "real_to_real",
    "f16",
    "bf16",
    "recover",
    "verify",
]
Code = TypeVar("Code", bound=Callable[..., Any])


@dataclass(frozen=True)
class Variant:
    code: Callable[..., Any]
    suite: SuiteName
    name: str
    description: str
    device: Device
    arrays: ArrayLibrary
    role: Role
    packages: tuple[str, ...]
    vector_instructions: Callable[[], str] | None
    #: The names of its suite's options that are set.
    options: tuple[str, ...]


defined: list[Variant] = []


def check_choice(name: str, value: object, choices: object) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{name} is {value!r}, and must be one of {', '.join(get_args(choices))}")


def variant(
    suite: SuiteName,
    *,
    name: str | None = None,
    device: Device = "host",
    arrays: ArrayLibrary | None = None,
    role: Role = "own",
    packages: Sequence[str] = (),
    vector_instructions: Callable[[], str] | None = None,
    capabilities: Sequence[Capability] = (),
    adapt: bool = False,
    destroys_input: bool = False,
    folds_in_working_precision: bool = False,
) -> Callable[[Code], Code]:
    """Registers a function or a class as a variant of a suite, and returns it unchanged.

    name            The default is the function's or the class's own.
    arrays          The kind of arrays that it gets: by default NumPy's on the host, CuPy's on CUDA.
    packages        Those whose versions go into the results. If one is missing, it is unavailable.
    vector_instructions
                    Returns those that its library uses here, such as "AVX2", for the report.
    capabilities    Further kinds of case that it gets, such as "norm" in `fft`, or "verify" in
                    `fk20`.
    adapt           For `fft`: it gets only single contiguous transforms, out of place. Any other
                    case is made of those by copying, and its time has no rank.
    destroys_input  For `fft`: it may overwrite its input even if the case does not allow that.
    folds_in_working_precision
                    For `nufft`: it reduces f32 coordinates to one period in f32, and the judge
                    allows for that rounding.
    """
    if callable(suite):
        raise TypeError('name the suite, as in @fftarena.variant("fft")')
    arrays = arrays or ("numpy" if device == "host" else "cupy")
    check_choice("suite", suite, SuiteName)
    check_choice("device", device, Device)
    check_choice("arrays", arrays, ArrayLibrary)
    check_choice("role", role, Role)
    if (arrays, device) in (("numpy", "cuda"), ("cupy", "host")):
        raise ValueError(f"arrays={arrays!r} cannot be on device={device!r}")
    options = {
        "adapt": ("fft", adapt),
        "destroys_input": ("fft", destroys_input),
        "folds_in_working_precision": ("nufft", folds_in_working_precision),
    }
    for capability in (capabilities,) if isinstance(capabilities, str) else capabilities:
        check_choice("a capability", capability, Capability)
        options[capability] = ("fk20" if capability in ("recover", "verify") else "fft", True)
    for option, (owner, is_set) in options.items():
        if is_set and suite != owner:
            raise ValueError(f"{option} is an option of {owner}, and not of {suite}")

    def register(code: Code) -> Code:
        made = Variant(
            code=code,
            suite=suite,
            name=name or getattr(code, "__name__", type(code).__name__).strip("<>"),
            description=(code.__doc__ or "").strip().partition("\n")[0],
            device=device,
            arrays=arrays,
            role=role,
            packages=(packages,) if isinstance(packages, str) else tuple(packages),
            vector_instructions=vector_instructions,
            options=tuple(option for option, (_, is_set) in options.items() if is_set),
        )
        defined.append(made)
        return code

    return register
