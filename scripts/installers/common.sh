# shellcheck shell=bash disable=SC2154 # scripts/setup sets $tools
# What the installers share. Their functions are often tried in turn, where `set -e` does not hold,
# so each tests its own steps. Standard output is kept for targets.

say() {
    echo "setup: $*" >&2
}

fail() {
    say "$@"
    return 2
}

die() {
    fail "$@" || exit
}

have() {
    command -v "$1" >/dev/null
}

# is_newer A B: whether version A is above version B, which may be empty.
is_newer() {
    [ "$1" != "$2" ] && printf '%s\n' "$2" "$1" | sort -CV
}

make_tools_folder() {
    { mkdir -p "$tools" && [ -w "$tools" ]; } ||
        fail "cannot write to $tools; set LANESMITH_TOOLS to another folder"
}

# locked NAME COMMAND...: `make fuzz` runs two setups at once. Some cluster file systems have no locks.
locked() {
    make_tools_folder || return
    (
        flock 9 2>/dev/null || true
        "${@:2}" 9>&-
    ) 9>"$tools/.$1.lock"
}

# install_folder NAME COMMAND...: runs COMMAND with a path added, at which it must make a folder. That
# then becomes $tools/NAME. So NAME appears whole or not at all, and what was there stays until then.
install_folder() (
    make_tools_folder || return
    # What a killed run left.
    find "$tools" -maxdepth 1 -name '.draft-*' -mtime +0 -exec rm -rf {} +
    draft=$(mktemp -d "$tools/.draft-XXXXXX") || return
    trap 'rm -rf "$draft"' EXIT
    trap 'exit 2' HUP INT TERM
    "${@:2}" "$draft/new" || exit
    [ ! -e "$tools/$1" ] || mv "$tools/$1" "$draft/old" || exit
    mv -T "$draft/new" "$tools/$1"
)
