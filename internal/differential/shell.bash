# What the lines of a case can call. The harness sets M (-m32 or -m64), EMULATION, COMPILE_MODE,
# LINK_MODE and RUNTIME, and for a link LINKER_DIR and MAP.
set -e -o pipefail

# drive runs a compiler driver for the case's architecture and mode, and with the linker on trial.
drive() {
	local driver=$1
	shift
	case " $* " in
	*" -c "* | *" -S "*) command "$driver" $M $COMPILE_MODE -include prelude.h "$@" ;;
	*" -shared "* | *" -r "*) command "$driver" $M -B"$LINKER_DIR" -Wl,-Map="$MAP" "$@" ;;
	*) command "$driver" $M -B"$LINKER_DIR" -Wl,-Map="$MAP" $LINK_MODE "$@" $RUNTIME ;;
	esac
}
gcc() { drive gcc "$@"; }
g++() { drive g++ "$@"; }
clang() { drive clang "$@"; }
clang++() { drive clang++ "$@"; }
ld() { "$LINKER_DIR/ld" -m "$EMULATION" -Map="$MAP" "$@"; }

# Left to themselves these two load every LTO plugin on the machine, which takes ten times their work.
ar() { command ar "$1" --plugin /dev/null "${@:2}"; }
nm() { command nm --plugin /dev/null "$@"; }

# cached FOLDER OBJECT FLAGS compiles OBJECT's source, unless another case has left the result in FOLDER.
cached() {
	local kept=$1/$2 object=$2
	shift 2
	if [ -e "$kept" ]; then cp "$kept" .; else gcc "$@" -c "${object%.o}.c" && mkdir -p "${kept%/*}" && { ln "$object" "$kept" 2>/dev/null || true; }; fi
}

# Views of an ELF file that leave out what two linkers may fairly do differently.
sections() { readelf -SW "$1" | sed -n 's/^ *\[ *[1-9][0-9]*\] \([^ ]*\).*/\1/p'; }
segments() { readelf -lW "$1" | awk '$2 ~ /^0x/ { print $1, $7, ($8 ~ /^0/ ? "" : $8), $NF }'; }
layout() { readelf -lW "$1" | awk '$2 ~ /^0x/'; }
# outcome is all that a linker script decides: the symbols, the program headers, and the image of memory.
outcome() {
	nm "$1" 2>&1 | awk '!/ [aNn] |_GLOBAL_OFFSET_TABLE_/' | sort
	readelf -hW "$1" | grep Entry
	layout "$1"
	image "$1"
}
image() { objcopy -O binary -R .note.gnu.build-id "$1" "$1.image" && od -Ax -tx1 "$1.image"; }
tags() { readelf -dW "$1" | { grep -E "\(($2)\)" || echo none; } | cut -d'(' -f2- | tr -s ' '; }
has_tag() { readelf -dW "$1" | grep -c "($2)" || true; }
exports() { nm -D --defined-only "$1" | cut -d' ' -f2- | sort; }
imports() { nm -D --undefined-only "$1" | awk '{ print $1, $2 }' | sort; }
symbols() { nm "$1" | { grep -E " ($2)\$" || echo none; } | sed 's/^[0-9a-f ]* \(. \)/\1/'; }
relocations() { readelf -rW "$1" | awk '/ R_/ { print $3, $5 }' | sort | uniq -c; }
code() { objdump -d --disassemble="$2" "$1" | grep -E '^ +[0-9a-f]+:' | cut -f1,2; }
mnemonics() { objdump -d --no-show-raw-insn --disassemble="$2" "$1" | awk '/^ +[0-9a-f]+:/ { print $2 }'; }
debug() { local program=$1; shift; gdb -nx -batch -iex 'set debuginfod enabled off' "${@/#/-ex=}" "$program" 2>&1; }
