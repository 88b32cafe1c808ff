# Shared by ./newsrake and ./check. `set_up [EXTRA...]` makes $root/.venv match the lock files, and does nothing if it does.
venv=$root/.venv

fail() {
    echo "newsrake: $1" >&2
    exit 1
}

find_python() {
    for python in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11; do
        "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' 2>/dev/null && return
    done
    fail "Python 3.11 to 3.14 is needed; if it is not on PATH, name it in PYTHON"
}

# An environment of uv's own making needs neither pip nor ensurepip, but getting uv needs one of them.
find_uv() {
    uv=$(command -v uv) && return
    uv=$venv/uv/bin/uv
    [ -x "$uv" ] && return
    "$python" -m pip install --quiet --disable-pip-version-check --target "$venv/uv" uv 2>/dev/null && return
    "$python" -m venv --clear "$venv/uv" >/dev/null && "$venv/uv/bin/pip" install --quiet uv && return
    fail "cannot install uv; check the network, and that Python has pip or venv (on Debian: apt install python3-venv)"
}

install() {
    echo "Setting up ${1:+the $1 extra of }newsrake in $venv (once)..." >&2
    find_python
    find_uv
    "$venv/bin/python" -c '' 2>/dev/null || "$uv" venv --quiet --allow-existing --python "$(command -v "$python")" "$venv"
    "$uv" pip install --quiet --python "$venv" --compile-bytecode --require-hashes -r "$root/requirements${1:+-$1}.lock" &&
        "$uv" pip install --quiet --python "$venv" --no-deps --editable "$root" ||
        fail "cannot install the libraries; the cause is above"
}

set_up() {
    wanted="$root $(cat "$root/pyproject.toml" "$root"/requirements*.lock | cksum)"
    for extra in "" "$@"; do
        stamp=$venv/installed${extra:+-$extra}
        if [ ! -x "$venv/bin/python" ] || [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
            (
                # Commands started together must not install over each other.
                if command -v flock >/dev/null; then flock 9; fi
                [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && exit
                install "$extra"
                echo "$wanted" >"$stamp"
            ) 9<"$root/pyproject.toml" </dev/null >&2
        fi
    done
}
