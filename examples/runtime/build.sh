#!/bin/sh -e
# Makes 32/ and 64/, each with crt0.o and libmini.a, from src/. Run it in this folder.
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
