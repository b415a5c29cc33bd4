# Copy to .github/workflows/. Annotates a pull request with the findings that it
# introduces. Set the repository variable MIRLS_REPOSITORY to the owner/name of
# the mirls repository, and MIRLS_REF to a commit hash in it.
#
# A pull request can read the default branch's cache, but not another pull
# request's. So this also runs on the default branch, to build and cache mirls.
# Run it manually once after setting or changing MIRLS_REF.
name: MIR lint

on:
  pull_request:
    paths: ['**.mir', '**.ll']
  # GitHub evicts a cache entry that is unused for seven days.
  schedule:
    - cron: '17 3 * * 1,4'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates

      - name: Restore mirls
        id: cache
        uses: actions/cache/restore@v5
        with:
          path: mirls/build/bin/mirls
          key: mirls-debian-12-${{ runner.arch }}-${{ vars.MIRLS_REF }}

      - name: Check out mirls
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v6
        with:
          repository: ${{ vars.MIRLS_REPOSITORY }}
          ref: ${{ vars.MIRLS_REF }}
          path: mirls
          persist-credentials: false

      # Debian 12 has neither. The executable links libstdc++ statically, so it
      # does not need this environment at run time.
      - name: Install GCC 16 and CMake 4.4
        id: toolchain
        if: steps.cache.outputs.cache-hit != 'true'
        uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: toolchain
          create-args: --channel conda-forge gxx_impl_linux-64=16 cmake=4.4
          init-shell: none

      # --sysroot=/ selects Debian's glibc and LLVM instead of conda-forge's sysroot.
      - name: Build mirls
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          TOOLCHAIN_PREFIX: ${{ steps.toolchain.outputs.environment-path }}
          CC: x86_64-conda-linux-gnu-gcc --sysroot=/
          CXX: x86_64-conda-linux-gnu-g++ --sysroot=/
        run: PATH="$TOOLCHAIN_PREFIX/bin:$PATH" mirls/scripts/demo

      # A separate step, because actions/cache saves nothing when the lint step fails.
      - name: Cache mirls
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: mirls/build/bin/mirls
          key: ${{ steps.cache.outputs.cache-primary-key }}

      # The merge commit, with the base branch as its first parent.
      - name: Check out the pull request
        if: github.event_name == 'pull_request'
        uses: actions/checkout@v6
        with:
          path: project
          fetch-depth: 2
          persist-credentials: false

      - name: Lint
        if: github.event_name == 'pull_request'
        working-directory: project
        run: ../mirls/build/bin/mirls lint --format github --since HEAD^ .
