# Windows Python on Debian, through Wine. Source this in bash from the checkout, with an X display.
# It needs micromamba, and Debian's wine, wine64, binutils and fonts-dejavu-core.

yard=$(realpath -m "${MVLR_WINE:-build/wine}")  # set up once, and kept: delete it to start afresh
icu=78

export LANG=C.UTF-8 WINEDEBUG=-all
# No offers to fetch .NET or a browser, no debugger waiting after a crash, and our two DLLs before Wine's own.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe=;winemenubuilder.exe=;ucrtbase=n,b;mscms=n,b'

fetch_python() {
    micromamba create --quiet --yes --prefix "$yard/python" --platform win-64 --override-channels --channel conda-forge \
        python=3.11 "icu=$icu" pip setuptools
    # micromamba unpacks pure Python packages where Linux would look for them.
    cp -r "$yard"/python/lib/python*/site-packages/. "$yard/python/Lib/site-packages"
    rm -r "$yard/python/lib"
    # These two stand in for parts of Windows. Left beside Python, they would be packed into the app.
    mkdir -p "$yard/system32"
    mv "$yard"/python/Library/bin/icu{dt,in,uc}$icu.dll "$yard/python/ucrtbase.dll" "$yard/system32"
    rm -f "$yard"/python/Library/bin/{icu*,ucrtbase}.dll
    python3 -m venv "$yard/tools"
    "$yard/tools/bin/pip" install --quiet uv
}

fetch_packages() {
    "$yard/tools/bin/uv" pip install --quiet --python "$yard/tools" --target "$yard/python/Lib/site-packages" \
        --python-platform windows --python-version 3.11 --only-binary :all: --link-mode copy \
        --requirements pyproject.toml --extra test --extra standalone
}

# Links a DLL from lines of "name=target" on the input. The target `fail` is a function that returns 0.
forwarding_dll() {
    local scratch=$yard/linking
    mkdir -p "$scratch"
    printf '.text\n.global fail\nfail:\n  movl $0, %%eax\n  ret\n' | as -o "$scratch/fail.o"
    objcopy --only-section .text --output-target pe-x86-64 "$scratch/fail.o"
    { echo "LIBRARY $1"; echo EXPORTS; sort -u; } >"$scratch/exports.def"
    ld -m i386pep --dll --entry 0 --output "$yard/system32/$1" "$scratch/fail.o" "$scratch/exports.def"
}

# Windows 10 has these and Wine 8 does not. They go into a prefix, and never into the app.
make_missing_dlls() {
    local packages=$yard/python/Lib/site-packages
    echo ProcessPrng=advapi32.SystemFunction036 | forwarding_dll bcryptprimitives.dll  # Rust's random numbers
    printf '%s=fail\n' CloseColorProfile GetColorProfileFromHandle OpenColorProfileW WcsCreateIccProfile |
        forwarding_dll mscms.dll  # Qt asks for the screen's colour profile
    # Windows' ICU has plain names, where other builds add their version. Qt converts text by it, and Arrow finds zones.
    strings "$packages/PySide6/Qt6Core.dll" | awk -v v=$icu '/^ucnv_/ { print $1 "=icuuc" v "." $1 "_" v }' |
        forwarding_dll icuuc.dll
    strings "$packages"/pyarrow.libs/msvcp140_atomic* |
        awk -v v=$icu '/^(ucal|uenum)_/ { print $1 "=icu" (/^ucal/ ? "in" : "uc") v "." $1 "_" v }' |
        forwarding_dll icu.dll
}

# Makes and starts a new Windows 10 of this name, in which all later commands run.
new_windows() {
    stop_windows
    export WINEPREFIX=$yard/$1
    rm -rf "$WINEPREFIX"
    # Wine's services outlive the command that starts them, and would hold its output open.
    {
        wineboot --init
        wine winecfg -v win10
        wineserver --wait
        cp --remove-destination "$yard"/system32/*.dll "$WINEPREFIX/drive_c/windows/system32"
        cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$WINEPREFIX/drive_c/windows/Fonts"
        wineserver --persistent
        wineboot
    } >/dev/null 2>&1
}

stop_windows() {
    if [[ ${WINEPREFIX:-} == "$yard"/* ]]; then
        wineserver --kill || true
        wineserver --wait
    fi
}

# Under Wine, Python can write to a pipe but not to a file.
windows() {
    (set -o pipefail; wine "$@" </dev/null 2>&1 | cat)
}

windows_python() {
    WINEPATH="Z:$yard/python;Z:$yard/python/Library/bin" windows "$yard/python/python.exe" "$@"
}

start_windows_python() {
    [ -x "$yard/tools/bin/uv" ] || fetch_python
    fetch_packages
    make_missing_dlls
    new_windows building
    windows_python -m pip install --quiet --no-index --no-deps --no-build-isolation --no-warn-script-location --editable .
}
