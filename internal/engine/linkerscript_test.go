package engine

import (
	"bytes"
	"strings"
	"testing"
)

const (
	exitsWithFour = ".globl _start\n_start: mov $60, %eax; mov $4, %edi; syscall\n"
	includesPart  = "ENTRY(_start)\nINCLUDE part\n"
	soundPart     = "\ufeffSECTIONS {\r\n\t/* 代码 */ . = 0x400000;\r\n\t.text : { *(.text) }\r\n}\r\n"
)

func TestAnErrorInAnIncludedScriptLeadsToItsLine(t *testing.T) {
	broken := strings.Replace(soundPart, "0x400000", "0x400000 )", 1)
	v := openLab(t, "lab/a.s", exitsWithFour, "lab/link.ld", includesPart, "lab/part", broken)
	v.run("cd lab; as a.s -o a.o && ld -T link.ld a.o")
	v.press("part:2:24")
	for range 2 {
		v.want("result", "The link failed", "2 │ /* 代码 */ . = 0x400000 <mark>)</mark>;")
		v.want("editor", `name="lab/part" script`, "line 2:", "&#34;from&#34;:23,&#34;to&#34;:24", "&#34;at&#34;:34")
		v.wantNo("editor", "before the script was changed")
		v.load()
	}

	v.edit("lab/part", "\n\n"+strings.ReplaceAll(broken[len("\ufeff"):], "\r", ""))
	v.press("part:2:24")
	v.want("result", "changed since this link", "<mark>)</mark>")
	v.want("editor", "before the script was changed", "&#34;at&#34;:36")

	v.give("lab/part", []byte(soundPart))
	v.perform("build")
	v.want("result", "Linked lab/a.out", "exit status 4")
	v.wantNo("editor", "line 2:")
	v.edit("lab/part", "SECTIONS { }")
	v.want("result", "out of date", "since this link: lab/part")
}

func TestBuildRemakesAnImageAndDoesNotRunIt(t *testing.T) {
	const sector = ".code16\njmp .\n.org 510\n.word 0xaa55\n"
	v := openLab(t, "boot.s", sector, "boot.ld", "SECTIONS { . = 0x7c00; .text : { *(.text) } }")
	v.run("as --32 boot.s -o boot.o && ld -m elf_i386 -Tboot.ld -o boot.elf boot.o && objcopy -O binary boot.elf boot.bin")
	v.run("ld -m elf_i386 -Tboot.ld -o boot.elf boot.o")
	v.run("mv boot.ld sector.ld")
	v.edit("boot.s", strings.Replace(sector, "jmp", "cli; jmp", 1))
	v.perform("build")
	v.wantLine("as --32 boot.s -o boot.o && ld -m elf_i386 -Tsector.ld -o boot.elf boot.o && objcopy -O binary boot.elf boot.bin")
	if got := v.bytesOf("boot.bin"); len(got) != 512 || !bytes.HasPrefix(got, []byte{0xfa, 0xeb, 0xfe}) {
		t.Errorf("boot.bin holds % x", got)
	}

	const flat = "gcc -m32 -nostdlib -static -Wl,-T,sector.ld,--build-id=none,--oformat=binary -o flat boot.o"
	v.run(flat)
	v.run("mv sector.ld boot.ld; rm flat")
	v.perform("build")
	v.wantLine("as --32 boot.s -o boot.o && " + strings.Replace(flat, "sector.ld", "boot.ld", 1))
	v.wantFile("flat", string(v.bytesOf("boot.bin")))
	v.openHex("flat")
	v.want("view", "fa eb fe")
	for _, shown := range views {
		v.perform("open", "view", shown.ID)
		v.wantNo("view", `role="alert"`, "damaged")
	}
}
