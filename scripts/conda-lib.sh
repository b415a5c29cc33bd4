# Installs test tools from conda-forge. Source it after lib.sh.

# has_conda_packages PREFIX NAME[=VERSION]...
has_conda_packages() {
  local prefix=$1 package
  shift
  for package; do
    compgen -G "$prefix/conda-meta/${package%%=*}-[0-9]*.json" >/dev/null || return
  done
}

can_provide_conda_packages() { has_conda_packages "$@" || command -v micromamba >/dev/null; }

# require_conda_packages PREFIX NAME[=VERSION]...: installs into PREFIX unless each is there.
require_conda_packages() {
  has_conda_packages "$@" && return
  local prefix=$1 subcommand=create
  shift
  command -v micromamba >/dev/null ||
    die "micromamba is missing; install it, or install conda-forge's $* into $prefix"
  [[ -d $prefix/conda-meta ]] && subcommand=install
  echo "Installing $*" >&2
  micromamba $subcommand --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >/dev/null ||
    die "could not install $* from conda-forge into $prefix"
}
