# shellcheck shell=bash

# Installs those of the named Debian packages that are missing. Without dpkg it names them.
require_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "Make sure that your system's equivalents of these Debian packages are installed: $*" >&2
    return
  fi
  local package missing=() root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || root=(sudo)
  echo "Installing ${missing[*]}" >&2
  if ! { "${root[@]}" apt-get update -qq &&
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null; }; then
    echo "Could not install these packages: ${missing[*]}" >&2
    return 1
  fi
}

# Puts nvcc on the PATH. If the machine has none, micromamba installs conda-forge's in the cache.
require_nvcc() {
  local prefix=${XDG_CACHE_HOME:-~/.cache}/heddle/nvcc
  PATH=$PATH:/usr/local/cuda/bin:$prefix/bin
  ! command -v nvcc >/dev/null || return 0
  echo "Installing nvcc in $prefix" >&2
  micromamba create -q -y -p "$prefix" -c conda-forge cuda-nvcc-impl cuda-cudart-static 'cuda-version=12.*' ||
    { echo "The tests need nvcc. Install the CUDA toolkit, or micromamba." >&2 && return 1; }
}
