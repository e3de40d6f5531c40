# What every stage starts with. Each can be run alone, on a fresh Debian or Ubuntu with Python 3.11 or later.
# Those that use Wine also need micromamba.
set -euo pipefail
stage=$(realpath "$0")
cd "$(dirname "$stage")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "${stage##*/} failed at line $LINENO" >&2' ERR

for_qt=(xvfb xauth fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libxcb-cursor0
    libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0)
for_tests=(r-cran-car r-cran-clubsandwich r-cran-nlme r-cran-sandwich poppler-utils texlive-latex-base
    texlive-latex-recommended texlive-xetex texlive-lang-cyrillic texlive-lang-greek lmodern libreoffice-calc
    libreoffice-writer)
for_wine=(wine wine64 binutils fonts-dejavu-core xvfb xauth)

need() {
    if ! dpkg -s "$@" >/dev/null 2>&1; then
        local as_root=$([ "$(id -u)" = 0 ] || echo sudo)
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
    fi
}

# Starts the stage again on a screen of its own, so that its windows and keys stay off yours.
with_wine() {
    if [ -z "${MVLR_OWN_SCREEN:-}" ]; then
        MVLR_OWN_SCREEN=1 xvfb-run -a -s "-screen 0 1400x900x24" "$stage" "$@"
        exit
    fi
    . resources/standalone/wine.sh
    trap 'stop_windows; rm -rf "$scratch"' EXIT
}
