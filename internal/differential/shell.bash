# What the lines of a case can call. The harness sets M (-m32 or -m64), EMULATION, COMPILE_MODE,
# LINK_MODE and RUNTIME, for a build ON_TRIAL (the linker that GNU ld is compared with), and for a
# link LINKER_DIR and MAP.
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
# A source can test .Lbits, which is 32 or 64. A name that starts with .L stays out of the object.
as() { command as "--${M#-m}" --defsym .Lbits="${M#-m}" "$@"; }

# printed_script LINKER FLAGS prints the default script that the linker's --verbose shows.
printed_script() { "$1" -m "$EMULATION" "${@:2}" --verbose | sed -n '/^=====/,/^=====/{/^=====/!p}'; }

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
outcome() { placement "$1" && image "$1"; }
# dynamic_outcome leaves out the bytes of the loader's tables, whose entries may come in any order.
dynamic_outcome() { placement "$1" && image "$1" -R '*.hash' -R '.dyn*' -R '.gnu.version*' -R '.rel.*' -R '.rela.*'; }
# placement leaves out the image, for a file in which the C library's own stubs may lie in another order.
placement() {
	nm "$1" 2>&1 | awk '!/ [Nn] |_GLOBAL_OFFSET_TABLE_/' | sort &&
		readelf -hlW "$1" | awk '/Entry point address/ || $3 ~ /^0x/'
}
image() { objcopy -O binary -R .note.gnu.build-id "${@:2}" "$1" "$1.image" && od -Ax -tx1 "$1.image"; }
# allocated gives the name, type, address, size, flags and alignment of each section that takes memory.
allocated() { readelf -SW "$1" | sed -n 's/^ *\[ *[1-9][0-9]*\] //p' | awk '$7 ~ /A/ { print $1, $2, $3, $5, $7, $NF }'; }
tags() { readelf -dW "$1" | { grep -E "\(($2)\)" || echo none; } | cut -d'(' -f2- | tr -s ' '; }
has_tag() { readelf -dW "$1" | grep -c "($2)" || true; }
exports() { nm -D --defined-only "$1" | cut -d' ' -f2- | sort; }
imports() { nm -D --undefined-only "$1" | awk '{ print $1, $2 }' | sort; }
symbols() { nm "$1" | { grep -E " ($2)\$" || echo none; } | sed 's/^[0-9a-f ]* \(. \)/\1/'; }
relocations() { readelf -rW "$1" | awk '/ R_/ { print $3, $5 }' | sort | uniq -c; }
code() { objdump -d --disassemble="$2" "$1" | grep -E '^ +[0-9a-f]+:' | cut -f1,2; }
mnemonics() { objdump -d --no-show-raw-insn --disassemble="$2" "$1" | awk '/^ +[0-9a-f]+:/ { print $2 }'; }
debug() { local program=$1; shift; gdb -nx -batch -iex 'set debuginfod enabled off' "${@/#/-ex=}" "$program" 2>&1; }
