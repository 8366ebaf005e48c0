#!/bin/sh -e
# Makes 32/ and 64/, each with crt0.o and libmini.a, from src/, and system/. Run it in this folder.
export LC_ALL=C

# Plain, fixed-address code that is easy to follow in a disassembly, whatever gcc's defaults are.
flags='-Og -Wall -Werror -ffreestanding -fno-pie -fno-stack-protector -fno-stack-clash-protection
       -fcf-protection=none -fno-asynchronous-unwind-tables -fno-ident -U_FORTIFY_SOURCE -I../src'

for bits in 32 64; do (
	mkdir -p $bits && cd $bits && rm -f ./*.o libmini.a
	gcc -m$bits $flags -c ../src/start/*.c ../src/stdio/*.c ../src/string/*.c ../src/checked/*.c
	[ $bits = 64 ] || gcc -m32 $flags -c ../src/divide/*.c
	ar rcsD libmini.a *.o
	rm ./*.o
	gcc -m$bits $flags -c ../src/crt0.S
) done

# What the real gcc's start-up files and libgcc bring to an i386 link.
mkdir -p system && cd system && rm -f libthunks.a
for register in ax bx cx dx si di bp; do
	echo "thunk $register" | cat ../src/thunk.s - | gcc -m32 -c -x assembler -o thunk_$register.o -
done
ar rcsD libthunks.a ./*.o
rm ./*.o

# The names that the system's libraries define, less those that SystemDefines knows by their form.
library() { gcc -print-file-name="$1"; }
{ nm -D --defined-only "$(library libc.so.6)" "$(library libm.so.6)"; nm -g --defined-only "$(library libc_nonshared.a)"; } |
	awk 'NF == 3 && $2 != "A" && ($3 !~ /@/ || $3 ~ /@@/) { sub(/@.*/, "", $3); print $3 }' |
	grep -Ev '^_[_A-Y]|f(32|64|128)x?(_r)?$' | sort -u > names.txt
