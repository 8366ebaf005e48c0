#!/bin/sh
# Installs the Debian or Ubuntu packages that the tests need and this machine lacks.
# Where it cannot, it names them and fails. Given "bench", it adds those of the benchmarks,
# and under make test-all those of Firefox, WebKit, the other shells and the build systems.
set -eu

purpose=${1:-test}
missing=
have() { command -v "$1" >/dev/null 2>&1; }
links32() { echo 'int main(void) { return 0; }' | "$1" -m32 -static -x "$2" -o /dev/null - 2>/dev/null; }
need() {
	package=$1
	shift
	"$@" || missing="$missing $package"
}
has_browser() { have chromium || have chromium-browser || have google-chrome || test -x "${CHROMIUM:-}"; }
has_firefox() { have firefox-esr || have firefox; }
has_font() { fc-list "$1" 2>/dev/null | grep -q .; }

look() {
	missing=
	need gcc-multilib links32 gcc c
	need g++-multilib links32 g++ c++
	need clang have clang
	need nasm have nasm
	need binutils have ld.bfd
	need elfutils have eu-elflint
	need gdb have gdb
	need qemu-system-x86 have qemu-system-i386
	need unzip have unzip
	need bsdutils have script
	need zlib1g-dev test -f /usr/include/zlib.h
	need chromium has_browser
	need fonts-liberation has_font "Liberation Sans"
	need fonts-wqy-microhei has_font :lang=zh-cn
	if [ -n "${GLASSLINK_TEST_ALL:-}" ]; then
		need firefox-esr has_firefox
		need webkit2gtk-driver have WebKitWebDriver
		need xvfb have Xvfb
		need zsh have zsh
		need fish have fish
		need git have git
		need cmake have cmake
		need meson have meson
		need ninja-build have ninja
		need cargo have cargo
	fi
	[ "$purpose" = bench ] || return 0
	need libpython3.11-dev test -f /usr/lib/python3.11/config-3.11-x86_64-linux-gnu/python.o
	need llvm-14-dev test -f /usr/lib/llvm-14/lib/libLLVMCore.a
	need time test -x /usr/bin/time
	need libexpat1-dev test -f /usr/include/expat.h
	need libncurses-dev test -f /usr/include/term.h
}

look
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root="sudo"
if have apt-get && $as_root true; then
	echo "Installing:$missing"
	# Ubuntu has the browsers under other names.
	grep -qx 'ID=ubuntu' /etc/os-release && missing=$(echo "$missing" | sed 's/chromium/chromium-browser/; s/firefox-esr/firefox/')
	# The recommended packages would triple the list, and start services that no test uses.
	# shellcheck disable=SC2086 # one word a package
	$as_root apt-get update -qq && $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing || true
	look
fi
if [ -n "$missing" ]; then
	echo "The tests need an x86-64 Linux machine with these packages (Debian's names):$missing" >&2
	exit 1
fi
