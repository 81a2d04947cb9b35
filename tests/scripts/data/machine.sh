# shellcheck shell=bash
# Sourced by the tests of scripts/setup, in an empty folder.
# machine NAME... makes a machine that has those stand-ins, and no other installer or compiler.
# Each stand-in adds its arguments to the file `calls`, and fails as if offline while `offline` exists.
data=$(dirname "${BASH_SOURCE[0]}")
export MACHINE=$PWD

machine() {
    local name
    rm -rf bin tools installed offline calls
    mkdir bin
    : >calls
    for name in bash cat chmod cmp cp dirname env find flock grep ln mkdir mktemp mv realpath rm sed sort \
        timeout touch tr uname; do
        ln -s "$(type -P $name)" bin
    done
    for name in id "$@"; do
        ln -s "$data/standins/$name" bin
    done
}

setup() {
    PATH=$MACHINE/bin LANESMITH_TOOLS=${TOOLS:-$MACHINE/tools} MAMBA_EXE='' CONDA_EXE='' "$data/../../../scripts/setup" "$@"
}

refused() {
    setup "$@" 2>&1
    [ $? = 2 ]
}
