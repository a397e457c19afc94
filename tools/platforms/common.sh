# What the scripts beside this one share. They run on x86-64 Debian, from the Makefile.
set -euo pipefail
cd "$(dirname "$0")/../.."
repo=$PWD
bin=${VIRTUAL_ENV:-$repo/.venv}/bin
# Toolchains and test environments stay here between runs. Deleting the folder is always safe.
cache=${PLYGROUND_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/plyground}
mkdir -p "$cache"
export UV_LINK_MODE=copy
# uv compiles nothing, so without bytecode every Python that a test starts would begin slowly.
unset PYTHONDONTWRITEBYTECODE
# The browser is not installed in these environments, and its tests skip only if CI is unset.
unset CI

fail() {
    echo "$0: $*" >&2
    exit 2
}

# debian PACKAGE...: install those that are missing.
debian() {
    command -v dpkg-query >/dev/null || fail "this needs Debian or Ubuntu, for the packages $*"
    local package missing=() root=()
    for package in "$@"; do
        dpkg-query -Wf '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || root=(sudo)
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# conda FOLDER ARGUMENT...: make an environment from conda-forge, unless it was made before.
conda() {
    local folder=$1
    shift
    [ "$(cat "$folder/.made-with" 2>/dev/null)" != "$*" ] || return 0
    command -v micromamba >/dev/null ||
        fail "this needs micromamba: see https://mamba.readthedocs.io for how to install it"
    rm -rf "$folder"
    micromamba create --quiet --yes --root-prefix "$cache/mamba" --prefix "$folder" \
        --override-channels --channel conda-forge "$@"
    echo "$*" >"$folder/.made-with"
}

# Lets cargo's -Zbuild-std compile the standard library, since rustup may be unable to add a target.
use_rust_source() {
    local version
    version=$(rustc --version | cut -d' ' -f2)
    conda "$cache/rust-src" "rust-src=$version"
    export RUSTC_BOOTSTRAP=1
    export __CARGO_TESTS_ONLY_SRC_ROOT=$cache/rust-src/lib/rustlib/src/rust/library
}

# copy_tests FOLDER: all that the tests read, without python/, so that they meet the installed wheel.
copy_tests() {
    rm -rf "$1"
    mkdir -p "$1"
    cp -r README.md pyproject.toml benches docs examples tests "$1"
    find "$1" -name __pycache__ -prune -exec rm -r {} +
}
