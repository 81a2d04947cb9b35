# shellcheck shell=bash
# Debian's packages, or Ubuntu's.

apt_missing() {
    local package
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            echo "$package"
    done
}

apt_has_installed() {
    [ -z "$(apt_missing "$@")" ]
}

# Only an administrator is asked for a password: sudo reports anyone else who tries.
can_be_root() {
    [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null ||
        { have sudo && [ -t 2 ] && id -nG | grep -qwE 'sudo|admin|wheel'; }
}

apt_get() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >/dev/null
}

apt_update_and_install() {
    # One unreachable source fails the update, while the others may serve.
    apt_get update || true
    apt_get install -y --no-install-recommends "$@"
}

# Fails, and says why, if apt cannot serve.
apt_install() {
    local missing
    mapfile -t missing < <(apt_missing "$@")
    [ ${#missing[@]} -gt 0 ] || return 0
    have apt-get || fail "there is no apt-get here" || return
    can_be_root || fail "apt-get needs root, or sudo" || return
    say "installing with apt-get: ${missing[*]}"
    locked apt apt_update_and_install "${missing[@]}" || fail "apt-get could not install them"
}

# The upstream version that apt_install would give, if any.
apt_version() {
    { have apt-get && can_be_root; } || return 0
    # A new container has no lists yet.
    compgen -G '/var/lib/apt/lists/*_Packages*' >/dev/null || locked apt apt_get update || true
    LC_ALL=C apt-cache policy "^$1\$" | sed -nE 's/^ *Candidate: ([0-9]+:)?([0-9.]+).*/\2/p'
}
