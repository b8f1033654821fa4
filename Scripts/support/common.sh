# shellcheck shell=bash
# The scripts share these functions. Nothing here reads stdin or writes stdout, which belong to the program.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

is_mac() {
    [[ $(uname) == Darwin ]]
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs each Debian package that is missing. One that is named after its program may come from
# anywhere on the PATH.
need() {
    local package missing=() as_root=(env)
    for package; do
        type -P "$package" >/dev/null || is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if is_mac; then
        fail "programs are missing. With Homebrew, run: brew install ${missing[*]}"
    elif ! command -v apt-get >/dev/null; then
        echo "There is no apt here. If what follows fails, install: ${missing[*]}" >&2
        return 0
    fi
    if ((EUID != 0)); then
        sudo -n true 2>/dev/null ||
            fail "packages are missing. Run: sudo apt-get update && sudo apt-get install -y ${missing[*]}"
        as_root=(sudo env)
    fi
    echo "Installing with apt: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

need_toolchain() {
    command -v swift >/dev/null || fail "Swift 6.2 or later is needed: https://www.swift.org/install/"
    # macOS has libedit, and its frameworks do the hashing and the networking.
    is_mac && return
    need libedit-dev libmd-dev
    # The first request to a server loads libcurl, whose package has different names in different releases.
    is_installed libcurl4 || is_installed libcurl4t64 || need libcurl4-openssl-dev
}

build() {
    need_toolchain
    swift build --package-path "$root" "$@" </dev/null >&2
}

# Installs the pinned test servers, and sets $python to the interpreter that has them.
need_servers() {
    local environment=$root/.build/oauth-venv requirements=$root/Scripts/oauth/requirements.txt
    python=$environment/bin/python
    cmp -s "$requirements" "$environment/requirements.txt" && return
    need python3
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
        fail "the test servers need Python 3.10 or later as python3"
    python3 -c 'import ensurepip' 2>/dev/null || need python3-venv
    echo "Installing the test servers into .build/oauth-venv" >&2
    python3 -m venv --clear "$environment"
    "$python" -m pip install --quiet --disable-pip-version-check -r "$requirements" >&2
    cp "$requirements" "$environment"
}

# Sets $scratch to a new folder, which goes when the script ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}
