#!/usr/bin/env bash
# Cross-builds the Windows wheel into dist/, and runs the Python tests on it under Wine.
# The arguments go to pytest.
source "$(dirname "$0")/common.sh"

target=x86_64-pc-windows-gnu
python_version=3.11 # Later ones call functions that Wine 8 lacks.
export WINEPREFIX=$cache/wine WINEDEBUG=-all
# Nothing may open a dialog, and NumPy needs the C library that comes with Python, not Wine's.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b"
# Wine takes the encoding of file names from the locale.
export LC_ALL=C.UTF-8
home="$WINEPREFIX/drive_c/Zoé Müller"
home_in_wine='C:\Zoé Müller'

# Python under Wine needs its standard streams to be pipes or a terminal, and not files.
# With random addresses, a program's heap can land on a page that Wine needs, and it fails to start.
windows() {
    : | timeout 2400 setarch --addr-no-randomize wine "$@" 2>&1 | cat
}

build_wheel() {
    use_rust_source
    # The linker needs these two objects, which -Zbuild-std does not make.
    local startup=$cache/rust-src/startup name
    mkdir -p "$startup"
    for name in rsbegin rsend; do
        [ -f "$startup/$name.o" ] || rustc --target $target --emit=obj -o "$startup/$name.o" \
            "$__CARGO_TESTS_ONLY_SRC_ROOT/rtstartup/$name.rs"
    done
    rm -f dist/plyground-*-win_amd64.whl
    CARGO_ENCODED_RUSTFLAGS=$'-L\x1f'$startup "$bin/maturin" build --quiet --release --locked \
        --target $target -Zbuild-std=std,panic_unwind --target-dir "$cache/target" --out dist
}

set_up_wine() {
    [ "$(cat "$WINEPREFIX/.ready" 2>/dev/null)" != $python_version ] || return 0
    rm -rf "$WINEPREFIX"
    wine wineboot --init
    wine winecfg -v win10
    x86_64-w64-mingw32-gcc -shared tools/platforms/process_prng.c -ladvapi32 \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    local python=$WINEPREFIX/drive_c/Python
    conda "$python" --platform win-64 "python=$python_version"
    windows "$python/python.exe" -m venv --without-pip "$home_in_wine\\venv"
    wineserver --wait
    echo $python_version >"$WINEPREFIX/.ready"
}

install_wheel() {
    local wheel=(dist/plyground-*-win_amd64.whl)
    "$bin/uv" pip install --quiet --python "$bin/python" --target "$home/venv/Lib/site-packages" \
        --python-platform windows --python-version $python_version \
        --requirements pyproject.toml --group test pip pytest-timeout
    # Only a pip that runs on Windows makes plyground.exe.
    windows "$home/venv/Scripts/python.exe" -m pip install --quiet --no-index --no-deps \
        --force-reinstall --no-warn-script-location "${wheel[@]}"
}

# Wine's server crashes if a process is killed in the instant before it first speaks to the server.
# Every program then waits for ever, pytest's time limit included, so they are ended with it.
watched() {
    local mark=PLYGROUND_WINE_RUN=$$
    wineserver --wait
    wineserver --persistent=60
    {
        wineserver --wait
        grep -lszx "$mark" /proc/[0-9]*/environ | cut -d/ -f3 |
            while read -r pid; do kill -KILL "$pid" 2>/dev/null || true; done
    } &
    (export "$mark" && "$@")
}

run_tests() {
    copy_tests "$home/plyground"
    rm -rf "$home/Temp"
    mkdir "$home/Temp"
    cd "$home/plyground"
    for name in TEMP TMP; do
        windows reg add 'HKCU\Environment' /f /v $name /d "$home_in_wine\\Temp" >/dev/null
    done
    watched windows "$home/venv/Scripts/python.exe" -m pytest "$@"
}

exec 9>"$cache/wine.lock"
flock 9
debian wine wine64 gcc-mingw-w64-x86-64-win32
build_wheel
trap 'wineserver --kill || true' EXIT
{
    set_up_wine
    install_wheel
    run_tests --timeout 600 "$@"
} 9>&-
