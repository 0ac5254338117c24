# Sourced by the other scripts: installs what is missing, and builds into build/.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Other builds, such as the wheel's, use what is installed here too.
downloads=$root/build
prefix=$downloads/env
build=$downloads

source "$root/scripts/cuda.sh"

say() { printf '%s\n' "$*" >&2; }
die() {
  say "error: $*"
  exit 2
}

# The value of a variable in the build's CMake cache, if there is one.
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt" 2>/dev/null || true; }

conda_tool() {
  # MAMBA_EXE and CONDA_EXE cover shells in which the command is a function.
  type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1 || true
}

# install_with_conda FILE [PREFIX [PACKAGE...]]: adds an environment file's packages to build/env or
# the prefix, unless this very file is in there already.
install_with_conda() {
  local prefix=${2:-$prefix}
  local file=$root/$1 stamp=$prefix/.installed-$1 action=create packages
  cmp -s "$file" "$stamp" && return
  [[ -n $(conda_tool) ]] || die "installing $1 needs micromamba, mamba or conda on the PATH"
  say "Installing $1 into $prefix"
  [[ -d $prefix/conda-meta ]] && action=install
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' "$file")
  "$(conda_tool)" "$action" --yes --quiet --prefix "$prefix" \
    --override-channels --channel conda-forge "${packages[@]}" "${@:3}" >&2 ||
    die "could not install the packages in $1"
  "$downloads/env/bin/python3" "$root/scripts/licences.py" keep "$prefix"
  cp "$file" "$stamp"
}

install_with_apt() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>&1) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "Installing with apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; using the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes -qq --no-install-recommends "${missing[@]}" >&2 ||
    die "apt-get could not install them. micromamba needs no root, and is used if it is on the PATH"
}

# install_peer NAME VERSION: a peer is loaded at run time, from its makers' Python package.
install_peer() {
  local name=$1 version=$2
  [[ ! -e $build/peers/$name-$version.dist-info ]] || return 0
  say "Installing $name $version into $build/peers"
  "$python" -m pip install --quiet --root-user-action=ignore --no-deps --only-binary :all: \
    --upgrade --target "$build/peers" "$name==$version" >&2 ||
    say "pip could not install $name; going on without it"
}

use_conda() {
  is_pinned=true
  install_with_conda environment.yml
  [[ $1 != test && $1 != wheel ]] || install_with_conda environment-wheel.yml
  if [[ $1 == test ]]; then
    install_with_conda environment-test.yml
    [[ $(uname -m) != x86_64 ]] || install_with_conda environment-mkl.yml "$downloads/env-mkl"
  fi
  export PATH=$prefix/bin:$PATH
  python=$prefix/bin/python3
  compiler=$prefix/bin/$(uname -m)-conda-linux-gnu-g++
  configure=(-DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler")
  # For every script, so that they share their objects. Other compilers may warn of other things.
  [[ $(uname -m) != x86_64 ]] || configure+=(-DFFTARENA_WERROR=ON)
}

use_apt() {
  is_pinned=false
  install_with_apt g++ cmake ninja-build ccache libfftw3-dev libcli11-dev \
    libfmt-dev nlohmann-json3-dev libclfft-dev ocl-icd-opencl-dev python3-matplotlib \
    python3-jinja2 python3-pip python3-scipy python3-h5py python3-skimage
  if [[ $1 == test ]]; then
    install_with_apt catch2 python3-pytest python3-pytest-xdist pocl-opencl-icd
  fi
  python=/usr/bin/python3
  compiler=$(type -P "${CXX:-g++}") || die "there is no compiler '$CXX', which CXX names"
  configure=()
  say "No micromamba, mamba or conda is on the PATH, so the system's packages are used. Left out:"
  say "  - the pinned library versions, so figures may differ from the published ones"
  say "  - the fk20 suite, until blst is installed"
  say "  - the linters, the gate, the tests with a browser, MKL or a wheel, and the C++ unit tests"
  say "    without Catch2 3"
}

# install_dependencies run|install|bundle|test|wheel
install_dependencies() {
  if [[ -n $(conda_tool) || -e $prefix/.installed-environment.yml || $1 == wheel ]]; then
    use_conda "$1"
  elif type -P apt-get >/dev/null; then
    use_apt "$1"
  else
    die "neither micromamba, mamba, conda nor apt-get is on the PATH; install one of the first three"
  fi
  set_up_cuda "$1"
  if [[ $1 != wheel ]]; then
    install_peer finufft 2.5.1
    install_peer ckzg 2.1.7
  fi
}

configure_build() {
  local log=$build/configure.log option name options=("${configure[@]}" "${cuda_options[@]}")
  mkdir -p "$build"
  [[ -e $build/CMakeCache.txt ]] || options+=(-G Ninja)
  # CMake cannot change a build's compilers. The objects outlive its cache.
  for option in "${cuda_options[@]}"; do
    [[ $option =~ ^-D(CMAKE_CUDA_.*COMPILER)=(.*) ]] || continue
    name=$(cached "${BASH_REMATCH[1]}")
    [[ -z $name || $name == "${BASH_REMATCH[2]}" ]] || options+=(--fresh -G Ninja)
  done
  if ! cmake -S "$root" -B "$build" -DFFTARENA_PYTHON="$python" "${options[@]}" >"$log" 2>&1; then
    cat "$log" >&2
    return 1
  fi
  sed -n 's/^-- fftarena: /Note: /p' "$log" >&2
}

compile() { cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" >&2; }

try_to_build() {
  configure_build || { switch_to_our_toolkit && configure_build; } || return
  compile "$@"
}

# build_targets TARGET...
build_targets() {
  try_to_build "$@" && return
  [[ ${cuda_options[0]:-} == -DFFTARENA_CUDA=ON ]] || die "the build failed"
  ! $needs_cuda || die "the build failed. If CUDA is the cause, FFTARENA_CUDA=OFF leaves it out"
  say "Note: the build with CUDA failed, as shown above; going on with the host's variants"
  leave_cuda_out "building it failed. To see why: FFTARENA_CUDA=ON scripts/run"
  try_to_build "$@" || die "the build failed"
}
