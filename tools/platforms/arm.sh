#!/usr/bin/env bash
# Cross-builds the aarch64 Linux wheel into dist/. Then, under qemu, it runs the assignments' tests
# on that wheel, the test of a clean exit, and the test that pins the search's node counts.
source "$(dirname "$0")/common.sh"

target=aarch64-unknown-linux-gnu
python_version=3.12
arm=$cache/arm-python
sysroot=/usr/aarch64-linux-gnu

debian qemu-user libc6-arm64-cross libgcc-s1-arm64-cross
use_rust_source
rm -f dist/plyground-*aarch64.whl
# The Makefile says why Zig is given libgcc_s.
PATH=$bin:$PATH maturin build --quiet --zig --compatibility manylinux2014 --release --locked \
    --target $target -Zbuild-std=std,panic_unwind --target-dir "$cache/target" --out dist \
    -- -C link-arg=$sysroot/lib/libgcc_s.so.1

conda "$arm" --platform linux-aarch64 "python=$python_version"
# This script becomes sys.executable, so the Pythons that tests start are emulated too.
cat >"$arm/bin/emulated" <<SCRIPT
#!/bin/sh
exec qemu-aarch64 -L $sysroot -0 "\$0" "$arm/bin/python$python_version" "\$@"
SCRIPT
chmod +x "$arm/bin/emulated"
"$bin/uv" pip install --quiet --python "$bin/python" --reinstall-package plyground \
    --target "$arm/lib/python$python_version/site-packages" \
    --python-platform aarch64-manylinux_2_28 --python-version $python_version \
    dist/plyground-*aarch64.whl hypothesis numpy
copy_tests "$cache/arm-tests"
cd "$cache/arm-tests"
"$arm/bin/emulated" -m pytest tests/assignments tests/processes/test_exit.py \
    tests/positions/test_engine.py::test_every_processor_searches_the_pinned_number_of_nodes
