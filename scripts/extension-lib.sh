# Shared by the scripts that build the VS Code extension. Source it after lib.sh.

# Installs the locked npm packages, unless they are already installed.
require_extension_packages() {
  command -v npm >/dev/null || die "npm is missing; building the extension requires Node.js 26 or later"
  (($(node -p 'parseInt(process.versions.node)') >= 26)) ||
    die "Node.js is $(node --version); building the extension requires Node.js 26 or later"
  local lock_file=vscode-extension/package-lock.json installed_lock_file=vscode-extension/node_modules/.installed-lock
  cmp -s $lock_file $installed_lock_file && return
  npm --prefix vscode-extension ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null ||
    die "could not install the npm packages of vscode-extension/"
  cp $lock_file $installed_lock_file
}

# check_self_contained EXECUTABLE: the extension cannot install dependencies, so its server may
# load only glibc, libseccomp, zlib and zstd, and no glibc symbol version newer than Debian 12's.
check_self_contained() {
  local max_glibc_version=2.36 dynamic_section unexpected_libraries symbol_version newest_version
  dynamic_section=$(LC_ALL=C readelf --dynamic --version-info --wide "$1") || die "readelf cannot read $1"
  unexpected_libraries=$(sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' <<<"$dynamic_section" |
    grep -Ev '^(ld-linux.*|lib(c|m|dl|rt|pthread|seccomp|z|zstd))\.so' | paste -sd' ') || true
  [[ -z $unexpected_libraries ]] ||
    die "$1 needs $unexpected_libraries; a packaged server must link LLVM (-DMIRLS_STATIC_LLVM=ON), libstdc++ and libgcc statically"
  for symbol_version in $(sed -n 's/.* Name: GLIBC_\([^ ]*\) .*/\1/p' <<<"$dynamic_section"); do
    # ABI_DT_RELR dates from glibc 2.36. The other non-numeric versions are newer, and sort last.
    [[ $symbol_version == ABI_DT_RELR ]] && continue
    newest_version=$(printf '%s\n' "$max_glibc_version" "$symbol_version" | sort --version-sort | tail -1)
    [[ $newest_version == "$max_glibc_version" ]] ||
      die "$1 needs GLIBC_$symbol_version, but Debian 12 has glibc $max_glibc_version; build the package on Debian 12"
  done
}
