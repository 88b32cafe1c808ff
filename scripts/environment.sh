# Shared by ./newsrake and ./check. `set_up [EXTRA...]` makes $root/.venv match the lock files, and does nothing if it does.
venv=$root/.venv
python_version=$(cat "$root/.python-version")

fail() {
    echo "newsrake: $1" >&2
    exit 1
}

is_wanted() {
    "$1" --version 2>/dev/null | grep -q "^Python $python_version\."
}

# An environment of uv's own making needs neither pip nor ensurepip, but getting uv needs one of them.
find_uv() {
    uv=$(command -v uv) && return
    uv=$venv/uv/bin/uv
    [ -x "$uv" ] && return
    for python in ${PYTHON:-} python3 /usr/bin/python3; do
        "$python" -m pip install --quiet --disable-pip-version-check --target "$venv/uv" uv 2>/dev/null && return
        "$python" -m venv --clear "$venv/uv" >/dev/null && "$venv/uv/bin/pip" install --quiet uv && return
    done
    fail "cannot install uv; check the network, and that Python has pip or venv (on Debian: apt install python3-venv)"
}

# Given a version, uv finds that Python on the machine or downloads it.
make_venv() {
    python=$python_version
    is_wanted "${PYTHON:-}" && python=$PYTHON
    "$uv" venv --quiet --allow-existing --python "$python" "$venv" ||
        fail "Python $python_version is needed, and could not be downloaded; install it, or name it in PYTHON"
    # What was installed for another Python is of no more use.
    rm -f "$venv"/installed*
    find "$venv/bin" "$venv/lib" -maxdepth 1 -name 'python3.*' ! -name "python$python_version" -exec rm -rf {} +
}

install() {
    echo "Setting up ${1:+the $1 extra of }newsrake in $venv (once)..." >&2
    find_uv
    is_wanted "$venv/bin/python" || make_venv
    "$uv" pip install --quiet --python "$venv" --compile-bytecode --require-hashes -r "$root/requirements${1:+-$1}.lock" &&
        "$uv" pip install --quiet --python "$venv" --no-deps --editable "$root" ||
        fail "cannot install the libraries; the cause is above"
}

set_up() {
    wanted="$root $python_version $(cat "$root/pyproject.toml" "$root"/requirements*.lock | cksum)"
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
