# shellcheck shell=bash disable=SC2154 # scripts/setup sets $tools
# An LLVM to test: one that is here already, Debian's, or conda-forge's in $tools/llvm-VERSION.

llvm_oldest=19
# Newer ones are looked for from here up.
llvm_newest_known=23

# llvm_matches VERSION WANTED, where WANTED may leave out the last numbers.
llvm_matches() {
    [[ $1. = "$2".* ]]
}

# Each installed LLVM, newest first, as lines of `VERSION FOLDER`.
llvm_installed() {
    local llc record
    {
        for llc in {/usr/lib/llvm-*,/usr/lib64/llvm*,"$tools"/*}/bin/llc \
            $(compgen -c llc | grep -xE 'llc(-[0-9]+)?'); do
            llc=$(command -v "$llc") || continue
            [[ $llc = "$tools"/* ]] || llc=$(realpath "$llc")
            [ -x "${llc%/*}/opt" ] || continue
            echo "$("$llc" --version | sed -nE 's/.*LLVM version ([0-9.]+).*/\1/p') ${llc%/*}"
        done
        for record in "$tools"/llvm-*/conda-meta/libllvm[0-9]*.json; do
            [[ ! $record =~ ^(.*)/conda-meta/libllvm[0-9]+-([0-9.]+)- ]] ||
                echo "${BASH_REMATCH[2]} ${BASH_REMATCH[1]}"
        done
    } | grep '^[0-9]' | sort -srV -k 1,1
}

# Prints the folder of the newest that matches. Fails if there is none.
llvm_find() {
    local version folder
    while read -r version folder; do
        if llvm_matches "$version" "$1"; then
            echo "$folder"
            return 0
        fi
    done < <(llvm_installed)
    return 1
}

# llvm_finish_prefix MAJOR FOLDER: conda-forge names the programs clang-23, llc-22 and so on.
llvm_finish_prefix() {
    local program
    for program in "$2"/bin/{clang,clang++,opt,llc,llvm-*}-"$1"; do
        [ ! -e "$program" ] || [ -e "${program%-*}" ] || ln -s "${program##*/}" "${program%-*}" || return
    done
    # Without a g++ of the system's, clang takes the C++ headers of the environment.
    if [ -e "$2/bin/clang" ] && ! have g++ && [[ -d $environment || -x $2/bin/g++ ]]; then
        local root="<CFGDIR>/../../${environment##*/}"
        echo "--gcc-toolchain=$root --sysroot=$root/$(uname -m)-conda-linux-gnu/sysroot" >"$2/bin/clang.cfg"
    fi
}

# llvm_unpack MAJOR SPEC... FOLDER: its programs find their libraries wherever it is moved.
llvm_unpack() {
    conda_create "${@:2}" && llvm_finish_prefix "$1" "${*: -1}"
}

# The newest LLVMs come as a library alone, so each program is taken only if it exists.
llvm_conda_install() {
    local major=${1%%.*} version program name=llvm-$1
    local library=libllvm$major
    [ ! -e "$tools/$name" ] || fail "$tools/$name holds no working LLVM $1; remove it, and run this again" || return
    conda_require || return
    version=$(conda_version "$library" "$library=$1") ||
        fail "conda-forge has no LLVM $1, or cannot be reached; to list its versions, run: micromamba search -c conda-forge $library" ||
        return
    local specs=("$library==$version")
    for program in "llvm-tools-$major" "clang-$major" "lld=$major"; do
        ! conda_version "$library" "${specs[@]}" "$program" >/dev/null || specs+=("$program")
    done
    say "installing from conda-forge into $tools/$name: ${specs[*]}"
    locked conda install_folder "$name" llvm_unpack "$major" "${specs[@]}" ||
        fail "could not install LLVM $1; check that conda-forge can be reached, and run this again"
}

# Prints its target.
llvm_install() {
    local major=${1%%.*} folder
    [ "$major" -ge $llvm_oldest ] || fail "lanesmith tests LLVM $llvm_oldest and later" || return
    if ! folder=$(llvm_find "$1"); then
        { llvm_matches "$(apt_version "llvm-$major")" "$1" && apt_install {llvm,clang,lld}-"$major"; } ||
            llvm_conda_install "$1" || return
        folder=$(llvm_find "$1") || fail "LLVM $1 was installed, but its llc does not run" || return
    elif [ "$folder" = "/usr/lib/llvm-$major/bin" ] && [ ! -x "$folder/clang" ]; then
        apt_install "clang-$major" || say "so LLVM $1 has no clang, which HIP needs"
    fi
    echo "-t amdgpu@$folder"
}

# What apt and conda-forge offer from that major version up, newest first.
llvm_offered() {
    local major from_apt from_conda
    for ((major = $1; ; major++)); do
        from_apt=$(apt_version "llvm-$major")
        from_conda=
        [ ${#conda[@]} = 0 ] || from_conda=$(conda_version "libllvm$major" "libllvm$major") || true
        [ -n "$from_apt$from_conda" ] || break
        printf '%s\n' "$from_apt" "$from_conda"
    done | grep . | sort -urV
}

llvm_install_latest() {
    local installed folder version offered major=$llvm_newest_known
    read -r installed folder < <(llvm_installed) || true
    ! is_newer "${installed%%.*}" $major || major=${installed%%.*}
    conda_require || true
    mapfile -t offered < <(llvm_offered "$major")
    [ ${#offered[@]} -gt 0 ] || say "no registry that can be reached has LLVM $major or later"
    for version in "${offered[@]}"; do
        is_newer "$version" "$installed" || break
        # A release gets a folder of its own if an earlier one has the plain name.
        llvm_matches "$installed" "${version%%.*}" || version=${version%%.*}
        ! llvm_install "$version" || return 0
    done
    if is_newer "${installed%%.*}" $((llvm_oldest - 1)); then
        echo "-t amdgpu@$folder"
    else
        llvm_install "$PINNED_LLVM_MAJOR"
    fi
}
