# Shared by the scripts here. Source it; it leaves the shell in the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# GCC 16 and CMake 4.4 are newer than Debian 12's, and must be on the PATH.
build_packages=(ninja-build lld-22 llvm-22-dev nlohmann-json3-dev libseccomp-dev
  libzstd-dev zlib1g-dev libxml2-dev libdw-dev)

die() {
  printf '%s: %s\n' "$(basename "$0")" "$*" >&2
  exit 2
}

# Installs those of the Debian packages that are missing, or names them and fails.
need_debian_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not a Debian system, so nothing is installed. It needs the equivalents of: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *' installed' ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    as_root=(sudo)
    [[ -t 0 ]] || as_root+=(--non-interactive)
    "${as_root[@]}" true 2>/dev/null ||
      die "these packages are missing, and installing them takes root: ${missing[*]}"
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install these packages: ${missing[*]}"
}

# build DIRECTORY TARGET [CMAKE_OPTION...]: an optimised build. CXX picks the compiler.
build() {
  local directory=$1 target=$2
  shift 2
  command -v cmake >/dev/null || die "CMake 4.4 is missing"
  if [[ ! -f $directory/CMakeCache.txt ]]; then
    command -v ninja >/dev/null && set -- -G Ninja "$@"
    # A unity build is faster from scratch; a later -DCMAKE_UNITY_BUILD=OFF persists.
    set -- -DCMAKE_UNITY_BUILD=ON "$@"
  fi
  cmake -S . -B "$directory" --log-level=WARNING "$@" >/dev/null &&
    cmake --build "$directory" --target "$target" --parallel "$(nproc)"
}

# Prints the flag that makes clang use the libstdc++ of the g++ on the PATH.
get_clang_stdlib_flag() {
  echo "--gcc-install-dir=$(dirname "$(realpath "$(g++ -print-libgcc-file-name)")")"
}
