# Sourced by the other scripts: enters the checkout and finds uv, or installs it under .tools.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

if ! command -v uv >/dev/null; then
  if [ ! -x .tools/bin/uv ]; then
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
      { echo "Tirada needs Python 3.11 or later as python3." >&2; exit 1; }
    echo "Installing uv in .tools ..." >&2
    # Debian splits venv and pip into separate packages, so either will do.
    if python3 -m venv .tools >/dev/null 2>&1; then
      .tools/bin/python -m pip install --quiet uv
    else
      rm -rf .tools
      python3 -m pip install --quiet --target .tools uv ||
        { echo "Python needs venv or pip (on Debian: apt install python3-venv)." >&2; exit 1; }
    fi
  fi
  uv() { "$TIRADA_UV" "$@"; }
  export TIRADA_UV="$PWD/.tools/bin/uv"
fi

has() { command -v "$1" >/dev/null; }

# It fails where a password would be asked for.
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi; }

apt_install() {
  has apt-get && as_root true 2>/dev/null || return 1
  echo "Installing $* ..." >&2
  as_root apt-get update -qq &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}
