# shellcheck shell=bash disable=SC2154 # scripts/setup sets $tools and $scripts
# conda-forge's packages, and the environment that stands in for Debian's.

conda=()
conda_query_seconds=120
environment=$tools/conda
environment_file=$scripts/../environment.yml

# Sets $conda to the user's own client. Shell integration hides it behind a function and a variable.
conda_locate() {
    local client
    for client in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
        if have "$client"; then
            conda=("$client")
            return 0
        fi
    done
    return 1
}

# py-rattler is the conda project's own library, and the one client that pip can install.
rattler_install() {
    [ ! -d "$tools/$1" ] || return 0
    say "there is no micromamba, mamba or conda, so installing py-rattler with pip"
    install_folder "$1" pip_unpack --no-deps 'py-rattler>=0.9,<0.31'
}

conda_from_pip() {
    pip_require || return
    local library
    library=.rattler-$("$python" -V | tr -dc 0-9.)
    [ -d "$tools/$library" ] || locked pip rattler_install "$library" || return
    conda=(env PYTHONPATH="$tools/$library" "$python" "$scripts/installers/rattler_client.py")
}

conda_require() {
    [ ${#conda[@]} -gt 0 ] || conda_locate || conda_from_pip ||
        fail "to use conda-forge, put micromamba (a single file, which needs no root) or conda on PATH"
}

conda_arguments=(create --yes --quiet --override-channels --channel conda-forge)

# conda_create SPEC... FOLDER
conda_create() {
    "${conda[@]}" "${conda_arguments[@]}" --prefix "${*: -1}" "${@:1:$#-1}" >&2
}

# conda_version NAME SPEC...: the version of package NAME that these would install. Fails if none.
conda_version() {
    timeout --foreground "$conda_query_seconds" "${conda[@]}" "${conda_arguments[@]}" --prefix "$tools/.unused" \
        --dry-run --json "${@:2}" 2>/dev/null |
        sed -nE "s/.*\"$1-([0-9.]+)-.*/\\1/p" | sort -urV | sed -n 1p | grep .
}

environment_is_current() {
    cmp -s "$environment_file" "$environment/environment.yml"
}

environment_print() {
    [ ! -d "$environment" ] || echo "$environment"
}

# Its compiler records its own path, so it cannot be moved. A link to it appears once it is whole.
environment_create() {
    ! environment_is_current || return 0
    local specs folder
    mapfile -t specs < <(sed -nE '/^dependencies:/,$s/^ *- *([^ #]+).*/\1/p' "$environment_file")
    folder=$(mktemp -ud "$tools/.conda-XXXXXX")
    trap 'rm -rf "$folder"; exit 2' HUP INT TERM
    say "installing from conda-forge into $environment: ${specs[*]}"
    if ! conda_create "${specs[@]}" "$folder"; then
        rm -rf "$folder"
        fail "could not install environment.yml; check that conda-forge can be reached, and run this again"
        return
    fi
    llvm_finish_prefix "$PINNED_LLVM_MAJOR" "$folder" && cp "$environment_file" "$folder" || return
    trap - HUP INT TERM
    ln -sfT "${folder##*/}" "$environment" || return
    find "$tools" -maxdepth 1 -type d -name '.conda-*' ! -name "${folder##*/}" -exec rm -rf {} +
}

environment_install() {
    [[ $tools != *[[:space:]]* ]] ||
        fail "make cannot build with a path that has a space; set LANESMITH_TOOLS to another than $tools" || return
    conda_require && locked conda environment_create
}
