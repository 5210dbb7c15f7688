#!/bin/sh
# `make setup`: leaves .venv with every extra and a working browser. A step with nothing to do takes no time.
set -eu
cd "$(dirname "$0")/.."
PYTHON=${PYTHON:-python3}
BIN=.venv/bin
apt_is_fresh=

fail() {
    echo "make setup: $*" >&2
    exit 1
}

can_use_apt() {
    [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null
}

# debian WHAT PACKAGE...: installs the packages when run as root, and otherwise stops and names them.
debian() {
    what=$1
    shift
    can_use_apt || fail "$what is missing. Install it (on Debian: sudo apt-get install $*), and run this again."
    echo "Installing $* from Debian"
    # One unreachable source fails the update, though the others may hold all that we need.
    [ -n "$apt_is_fresh" ] || apt-get update -qq || true
    apt_is_fresh=yes
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

# tool COMMAND PACKAGE...: makes sure that the command exists.
tool() {
    command -v "$1" >/dev/null || debian "$@"
}

environment() {
    # After the checkout has moved, or its Python has gone, the environment points at what is no longer there.
    if [ -f .venv/.home ] && { [ "$(cat .venv/.home)" != "$(pwd -P)" ] || ! [ -x "$BIN/python" ]; }; then
        rm -rf .venv
    fi
    if ! [ -x "$BIN/uv" ]; then
        "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            fail "Optics needs Python 3.11 or newer. Name one: make setup PYTHON=python3.12"
        "$PYTHON" -c 'import ensurepip' 2>/dev/null || debian "Python's venv module" python3-venv
        echo "Making .venv"
        "$PYTHON" -m venv .venv
        "$BIN/python" -m pip install --quiet --disable-pip-version-check uv
    fi
    pwd -P >.venv/.home
}

packages() {
    cmp -s pyproject.toml .venv/.installed && return
    echo "Installing Optics, every extra and the development tools"
    "$BIN/uv" pip install --quiet --python "$BIN/python" --compile-bytecode \
        --editable . --requirements pyproject.toml --all-extras --group dev
    rm -f .venv/.browser
    cp pyproject.toml .venv/.installed
}

# Where Python may not write bytecode as it runs, every command would compile each file that has changed.
bytecode() {
    "$BIN/python" -m compileall -q optics
}

# browser_from FUNCTION: prints what that function of browsers.py finds, and fails when it finds nothing.
browser_from() {
    "$BIN/python" -c "from optics.drivers.playwright.browsers import $1 as find; print(find() or exit(1))"
}

download_browser() {
    echo "Fetching Playwright's Chromium"
    "$BIN/playwright" install chromium >.venv/browser.log 2>&1 || return
    path=$(browser_from downloaded_browser) || return
    # On a bare Linux it lacks system libraries.
    if ! "$path" --version >>.venv/browser.log 2>&1; then
        can_use_apt && "$BIN/playwright" install-deps chromium >>.venv/browser.log 2>&1 ||
            fail "Playwright's Chromium lacks system libraries. Run: sudo $BIN/playwright install-deps chromium"
    fi
    echo "$path" >.venv/.browser
}

browser() {
    [ -f .venv/.browser ] && [ -x "$(cat .venv/.browser)" ] && return
    if ! download_browser; then
        echo "It could not be downloaded (see .venv/browser.log), so the system's browser is used"
        browser_from system_browser >/dev/null || debian "A browser" chromium fonts-liberation
        browser_from system_browser >.venv/.browser
    fi
}

# The programs that the tests run. Add a `tool` line for one from Debian, or a function that installs it in .tools/.
system_tools() {
    tool git git
}

environment
packages
bytecode
browser
system_tools
