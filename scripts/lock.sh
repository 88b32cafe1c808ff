#!/bin/sh
# Rewrites the lock files from pyproject.toml. Pass --upgrade for newer versions. It needs uv.
set -eu
cd "$(dirname "$0")/.."
lock() { uv pip compile --quiet --universal --generate-hashes --no-header --no-annotate --python-version "$(cat .python-version)" "$@"; }

lock pyproject.toml --extra ml --extra parquet --extra dev -o requirements-dev.lock "$@"
rm -f requirements.lock requirements-ml.lock requirements-parquet.lock
lock pyproject.toml -c requirements-dev.lock -o requirements.lock
for extra in ml parquet; do
    # Only what the extra adds.
    lock pyproject.toml --extra $extra -c requirements-dev.lock -o requirements-$extra.lock \
        $(sed -n 's/^\([a-z0-9][^=]*\)==.*/--no-emit-package \1/p' requirements.lock)
done
