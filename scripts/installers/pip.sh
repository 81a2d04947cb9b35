# shellcheck shell=bash disable=SC2034,SC2154 # it shares variables with scripts/setup
# Wheels. They go into folders of their own, which even an externally managed Python allows.

python=
pip_is_offline=

# `pip index` came with pip 21.2.
has_recent_pip() {
    "$1" -m pip index --help >/dev/null 2>&1
}

pip_locate() {
    for python in python3 "$tools/.pip/bin/python3"; do
        ! has_recent_pip "$python" || return 0
    done
    python=
    return 1
}

pip_from_venv() {
    rm -rf "$tools/.pip"
    python3 -m venv "$tools/.pip" >/dev/null 2>&1 &&
        { pip_locate || "$tools/.pip/bin/python3" -m pip install --quiet --upgrade pip >&2; }
}

pip_from_conda() {
    rm -rf "$tools/.pip"
    conda_locate && locked conda conda_create python pip "$tools/.pip"
}

pip_obtain() {
    pip_locate || pip_from_venv || { apt_install python3-pip && pip_locate; } || pip_from_conda
}

# Sets $python to one that has pip.
pip_require() {
    [ -n "$python" ] || pip_locate || { locked pip pip_obtain && pip_locate; } ||
        fail "pip 21.2 or later was not found: install python3-pip, or put micromamba on PATH"
}

# Older pips refuse some of these as options, but ignore them as variables.
run_pip() {
    PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_REQUIRE_VIRTUALENV=0 PIP_USER=0 \
        "$python" -m pip "$@"
}

# pip_unpack REQUIREMENT... FOLDER
pip_unpack() {
    run_pip install --quiet --no-compile --no-warn-conflicts --only-binary :all: \
        --target "${*: -1}" "${@:1:$#-1}" >&2
}

# The versions of a package, newest first, without suffixes such as .post1.
pip_versions() {
    run_pip index versions --retries 1 --timeout 20 "$1" 2>/dev/null |
        sed -n 's/^Available versions: //p' | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | sort -urV
}
