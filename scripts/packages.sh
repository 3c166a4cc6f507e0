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
