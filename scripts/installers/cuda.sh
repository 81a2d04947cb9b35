# shellcheck shell=bash disable=SC2034,SC2154 # it shares variables with scripts/setup
# NVIDIA's compilers, from its own wheels. Each version has a folder, $tools/cuda-VERSION.

# The wheels of CUDA 12 and before have ptxas and libNVVM, but not the rest of nvcc.
cuda_has_nvcc() {
    [ "${1%%.*}" -ge 13 ]
}

cuda_is_whole() {
    local file files=(bin/ptxas)
    ! cuda_has_nvcc "$1" || files+=(bin/nvcc nvvm/bin/cicc include/cuda_runtime.h)
    [ "$1" = "$PINNED_CUDA_VERSION" ] || files+=(bin/nvdisasm)
    for file in "${files[@]}"; do
        [ -f "$tools/cuda-$1/$file" ] || return
    done
}

cuda_requirements() {
    local series=${1%.*}
    if [ "$1" = "$PINNED_CUDA_VERSION" ]; then
        printf '%s\n' --no-deps {nvidia-cuda-{nvcc,crt,runtime},nvidia-nvvm}"==$1" "nvidia-cuda-cccl==$series.*"
        return
    elif cuda_has_nvcc "$1"; then
        # The parts are numbered apart. pip finds the release of the toolkit that has this nvcc.
        printf '%s\n' "cuda-toolkit[nvcc,nvvm,crt,cudart,cccl]==$series.*" "nvidia-cuda-nvcc==$1.*"
    else
        echo "nvidia-cuda-nvcc-cu${1%%.*}==$1"
    fi
    # An nvdisasm reads the cubins of its own series and of earlier ones.
    if is_newer "$series" "${PINNED_NVDISASM_VERSION%.*}"; then
        echo "nvidia-cuda-nvdisasm==$series.*"
    else
        echo "nvidia-cuda-nvdisasm==$PINNED_NVDISASM_VERSION"
    fi
}

# cuda_unpack REQUIREMENT... FOLDER: each wheel has a part of one tree, under nvidia/NAME.
cuda_unpack() {
    local folder=${*: -1} part
    pip_unpack "${@:1:$#-1}" "$folder.wheels" && mkdir "$folder" || return
    for part in "$folder.wheels"/nvidia/*/; do
        cp -al "$part." "$folder" || cp -af "$part." "$folder" || return
    done
    find "$folder" -type f -path "$folder*/bin/*" -exec chmod +x {} +
}

# cuda_install_wheels NAME REQUIREMENT...
cuda_install_wheels() {
    pip_require || return
    say "installing with pip into $tools/$1"
    install_folder "$1" cuda_unpack "${@:2}"
}

cuda_install_nvdisasm() {
    local name=nvdisasm-$PINNED_NVDISASM_VERSION
    [ -x "$tools/$name/bin/nvdisasm" ] ||
        cuda_install_wheels "$name" "nvidia-cuda-nvdisasm==$PINNED_NVDISASM_VERSION" ||
        fail "could not install nvdisasm; check that pip can reach its index"
}

# Prints its target.
cuda_install() {
    local requirements package=nvidia-cuda-nvcc
    cuda_has_nvcc "$1" || package+=-cu${1%%.*}
    mapfile -t requirements < <(cuda_requirements "$1")
    cuda_is_whole "$1" || cuda_install_wheels "cuda-$1" "${requirements[@]}" ||
        fail "could not install ptxas $1; to list the versions, run: python3 -m pip index versions $package" ||
        return
    [ "$1" != "$PINNED_CUDA_VERSION" ] || cuda_install_nvdisasm || return
    cuda_has_nvcc "$1" ||
        say "the wheels of CUDA ${1%%.*} have no nvcc, so .cu files go through another; \`scripts/setup nvidia\` installs one"
    echo "-t ptxas@$tools/cuda-$1/bin"
}

cuda_install_pins() {
    cuda_install "$PINNED_CUDA_VERSION" >/dev/null
}

# Each installed ptxas that has an nvcc, newest first, as lines of `VERSION FOLDER`.
cuda_installed() {
    local ptxas folder version
    for ptxas in "$(command -v ptxas)" {"${CUDA_HOME:-}",/usr/local/cuda,/usr/local/cuda-*,"$tools"/cuda-*}/bin/ptxas; do
        folder=${ptxas%/*}
        version=$("$ptxas" --version 2>/dev/null | sed -nE 's/.*, V([0-9.]+).*/\1/p') || continue
        [[ $folder != "$tools"/* ]] || cuda_is_whole "$version" || continue
        [ ! -x "$folder/nvcc" ] || echo "$version $folder"
    done | sort -srV -k 1,1
}

# cuda_keep FOLDER: some toolkits come without nvdisasm.
cuda_keep() {
    [ -x "$1/nvdisasm" ] || have nvdisasm || cuda_install_nvdisasm
}

cuda_install_any() {
    local folder
    if read -r _ folder < <(cuda_installed); then
        cuda_keep "$folder"
    else
        cuda_install_pins
    fi
}

# A new release can lack a part for a while, or need a newer system, so two more are tried.
cuda_install_latest() {
    local installed folder version offered=()
    read -r installed folder < <(cuda_installed) || true
    if pip_require; then
        mapfile -t offered < <(pip_versions nvidia-cuda-nvcc)
        if [ ${#offered[@]} = 0 ]; then
            pip_is_offline=yes
            say "pip cannot reach its index, so no newer ptxas was looked for"
        fi
    fi
    for version in "${offered[@]:0:3}"; do
        is_newer "$version" "$installed" || break
        ! cuda_install "$version" || return 0
    done
    [ -n "$installed" ] || fail "there is no ptxas; install the CUDA toolkit, or run this again later" || return
    cuda_keep "$folder" && echo "-t ptxas@$folder"
}
