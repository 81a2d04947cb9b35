# What `make` needs, for a machine where apt cannot serve. `scripts/setup` installs it as
# ~/.local/share/lanesmith/conda, where `make` finds it without activation.
name: lanesmith
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc=12
  - gxx=12
  - sysroot_linux-64=2.28  # the glibc of RHEL 8
  - jansson
  - elfutils
  - xxhash
  - zlib
  - zstd
  - zstd-static
  - lz4-c
  - lz4-c-static
  - jq
  - llvmdev=22
  - lld=22
  - clang-22
  - compiler-rt22
