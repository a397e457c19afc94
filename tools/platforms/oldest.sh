#!/usr/bin/env bash
# Runs the Python tests on the wheel in dist/, with the oldest Python and the oldest version of each
# dependency that pyproject.toml allows. The arguments go to pytest.
source "$(dirname "$0")/common.sh"

oldest=$cache/oldest
conda "$cache/oldest-python" "python=$(sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)"
"$bin/uv" venv --quiet --clear --python "$cache/oldest-python/bin/python" "$oldest/venv"
export VIRTUAL_ENV=$oldest/venv
"$bin/uv" pip compile --quiet --python "$VIRTUAL_ENV" pyproject.toml --all-extras --no-deps \
    --resolution lowest-direct --no-header --no-annotate | tee "$oldest/versions.txt"
"$bin/uv" pip install --quiet --requirements "$oldest/versions.txt" --group test pip \
    dist/plyground-*manylinux*"$(uname -m)".whl

copy_tests "$oldest/plyground"
cd "$oldest/plyground"
"$VIRTUAL_ENV/bin/python" -m pytest "$@"
