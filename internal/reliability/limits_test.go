//go:build linux

package reliability

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// capped gives a link 1 GB of memory, and ends one that runs away.
const capped = "ulimit -d 1000000 -t 10; exec ld -o prog "

// A limitCase is input that asks for far more than it brings.
type limitCase struct {
	prepare string
	edit    func(o editedObject) // changes big.o in a way that no assembler would
	args    string
	says    string
}

var limitCases = map[string]limitCase{
	"file size":         {prepare: "cp start.o big.o; truncate -s 5G big.o", args: "big.o", says: `big.o: .*over the limit of 4294967295`},
	"endless file":      {args: "/dev/zero", says: `/dev/zero: more than 134217728 bytes`},
	"section alignment": {prepare: "assemble big .bss '.p2align 31' '.zero 1'", args: "start.o big.o", says: `big.o: .bss sh_addralign is 2147483648`},
	"COMMON alignment":  {prepare: "assemble big '.comm x, 1, 1 << 31'", args: "start.o big.o", says: `big.o: x st_value is 2147483648`},
	"bss size":          {prepare: "assemble big .bss '.zero 1 << 47'", args: "start.o big.o", says: `big.o: .bss sh_size is 140737488355328`},
	"COMMON size":       {prepare: "assemble big '.comm x, 1 << 47'", args: "start.o big.o", says: `big.o: x st_size is 140737488355328`},
	"padding": {prepare: "assemble big .data '.byte 1'", args: "start.o big.o big.o", says: `output-too-large`,
		edit: func(o editedObject) { o.each(".data", func(h *elf.Section64) { h.Addralign = 1 << 30 }) }},
	"padding of strings": {prepare: `assemble big '.section .rodata.str,"aMS",@progbits,1' "$(repeat 50 '.string "&"')"`, args: "start.o big.o big.o",
		says: `output-too-large`,
		edit: func(o editedObject) { o.each(".rodata.str", func(h *elf.Section64) { h.Addralign = 1 << 30 }) }},
	"zeros in the file": {prepare: `assemble big '.section .data.zeros,"aw",@nobits' '.zero 1' '.section .data.last,"aw"' '.byte 1' 2>/dev/null`,
		args: "start.o big.o", says: `output-too-large`,
		edit: func(o editedObject) {
			o.each(".data.zeros", func(h *elf.Section64) { h.Type, h.Size = uint32(elf.SHT_NOBITS), 1<<33 })
		}},
	"page size": {args: "start.o -z max-page-size=0x40000000", says: `output-too-large|max-page-size`},
	"decompression": {prepare: "assemble big '.section .debug_info' '.zero 1000'; objcopy --compress-debug-sections big.o", args: "start.o big.o",
		says: `big.o: .debug_info ch_size is 8589934592`,
		edit: func(o editedObject) {
			o.each(".debug_info", func(h *elf.Section64) { binary.LittleEndian.PutUint64(o[h.Off+8:], 1<<33) })
		}},
	"output sections": {prepare: `repeat 66000 '.section s&,"a"; .byte 1' | as --noexecstack -o big.o`, args: "start.o big.o", says: `e_shnum is 660\d\d`},
	"sections that share bytes": {
		prepare: `{ repeat 4000 '.section .rodata.&,"aMS",@progbits,1; .byte 0'; echo .data; repeat 100000 '.string "&"'; } | as --noexecstack -o big.o`,
		args:    "start.o big.o", says: `big.o: .*sh_size.* over the limit`,
		edit: func(o editedObject) {
			var all elf.Section64
			o.each(".data", func(h *elf.Section64) { all = *h })
			o.each(".rodata.", func(h *elf.Section64) { h.Off, h.Size = all.Off, all.Size })
		}},
	"names that share bytes": {prepare: `repeat 40000 'a_rather_long_name_&:' | as --noexecstack -o big.o`, args: "start.o big.o", says: `output-too-large`,
		edit: func(o editedObject) {
			o.each(".strtab", func(h *elf.Section64) {
				names := o[h.Off+1 : h.Off+h.Size-1]
				copy(names, bytes.ReplaceAll(names, []byte{0}, []byte("_")))
			})
		}},
	"errors":        {prepare: `repeat 50000 '.globl f&; f&: ret' | as --noexecstack -o big.o`, args: "start.o big.o big.o", says: `more than 200 errors`},
	"unknown names": {prepare: `repeat 50000 '.globl f&; f&: call g&' | as --noexecstack -o big.o`, args: "start.o big.o", says: `more than 200 errors`},
	"overflows":     {prepare: `repeat 50000 '.globl f&; f&: .byte f&' | as --noexecstack -o big.o`, args: "start.o big.o", says: `truncated to fit`},
	"warnings": {prepare: `repeat 50000 '.comm v&, 8' | as --noexecstack -o big.o; { echo .data; repeat 50000 '.globl v&; .type v&, @object; .size v&, 4; v&: .long 0'; } | as --noexecstack -o small.o`,
		args: "start.o big.o small.o --require-defined=absent", says: `more than 200 warnings`},

	"script that names itself": {prepare: `echo "INPUT($(repeat 100 'start.o self'))" > self`, args: "self", says: `self: nested past the limit of 20`},
	"scripts that multiply": {prepare: `echo "INPUT($(repeat 99 b))" > a; echo "INPUT($(repeat 99 c))" > b; echo "INPUT($(repeat 200 start.o))" > c`,
		args: "a", says: `start.o is linked more than 100 times`},
	"empty scripts that multiply": {prepare: `for s in a:b b:c c:d d:e; do echo "INPUT($(repeat 200 ${s#*:}))" > ${s%:*}; done; echo ';' > e`,
		args: "a", says: `over the limit of 10000`},
	"script's words":       {prepare: `{ echo 'EXTERN('; yes a | head -n 9000000; echo ')'; } > long`, args: "long", says: `long has more than 262144 words`},
	"chain of assignments": {prepare: `seq 100000 | awk '{ print "s" $1 " = s" $1 + 1 ";" }' > long`, args: "start.o long", says: `symbol .s100001. referenced`},
	"parentheses":          {prepare: `{ echo 'a ='; repeat 100000 '('; } > deep`, args: "deep", says: `deep:102: parentheses or operators are nested past the limit of 100`},
	"versions":             {prepare: `repeat 10001 'V& {};' > map`, args: "-shared start.o --version-script=map", says: `map: versions is 10001`},

	"script that includes itself": {prepare: `echo 'SECTIONS { INCLUDE part }' > s; echo 'INCLUDE part' > part`, args: "-T s start.o", says: `part: nested past the limit of 10`},
	"includes that multiply": {prepare: `for s in a:b b:c c:d d:e; do repeat 200 "INCLUDE ${s#*:}" > ${s%:*}; done; echo > e`,
		args: "-T a start.o", says: `count\(INCLUDE\) is 1001`},
	"patterns":          {prepare: `echo "SECTIONS { .a : { $(repeat 10001 '*(.s&)') } }" > s`, args: "-T s start.o", says: `count\(patterns\) .* over the limit of 10000`},
	"script's sections": {prepare: `echo "SECTIONS { $(repeat 10001 '.s& : { BYTE(1) }') }" > s`, args: "-T s start.o", says: `count\(output sections\) is 10001`},
	"nested sorts":      {prepare: `echo "SECTIONS { .a : { *($(repeat 100000 'SORT(')" > s`, args: "-T s start.o", says: `nested past the limit of 100`},
	"counter's leap":    {prepare: `echo 'SECTIONS { .text : { *(.text) . += 1 << 40; } }' > s`, args: "-T s start.o", says: `output-too-large(.|\n)*s:1 skips 1099511627776 bytes`},
	"flat binary's gap": {prepare: `echo 'SECTIONS { .text : { *(.text) } .far 1 << 40 : { BYTE(1) } }' > s`, args: "-T s start.o --oformat binary", says: `flat-too-large`},
	"script that never settles": {prepare: `echo "SECTIONS { $(repeat 2000 '.s& : { BYTE(1) . += x; }') x = SIZEOF(.s1); }" > s`,
		args: "-T s start.o", says: `does not converge`},
	"errors on one line": {prepare: `echo "SECTIONS { .text : { *(.text) $(repeat 9000 '. = 0;' | tr -d '\n') } }" > s`, args: "-T s start.o", says: `counter-backwards`},

	"response file that names itself": {prepare: "echo @self @self > self", args: "@self", says: `self: nested past the limit of 100`},
	"arguments":                       {prepare: "yes a | head -n 30000000 > long", args: "@long", says: `long has more than 1048576 words`},
	"groups":                          {prepare: "repeat 100000 '-(' > deep", args: "@deep start.o", says: `nested past the limit of 100`},
}

// Input past a limit is refused by name, without the memory or time that it asks for.
func TestLimits(t *testing.T) {
	for name, c := range limitCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			mustRun(t, dir, c.prepare)
			if c.edit != nil {
				editFile(t, filepath.Join(dir, "big.o"), c.edit)
			}
			link := shell(t, dir, capped+c.args)
			said, _ := link.CombinedOutput()
			if status := link.ProcessState.ExitCode(); status != 1 || !regexp.MustCompile(c.says).Match(said) {
				t.Errorf("got status %d, want 1 and /%s/:\n%.600s", status, c.says, said)
			}
			if _, err := os.Stat(filepath.Join(dir, "prog")); err == nil {
				t.Error("there is an output")
			}
			t.Logf("processor time %v", link.ProcessState.UserTime()+link.ProcessState.SystemTime())
		})
	}
}

// An editedObject is the bytes of a 64-bit object.
type editedObject []byte

func editFile(t *testing.T, path string, edit func(editedObject)) {
	data, err := os.ReadFile(path)
	if err == nil {
		edit(data)
		err = os.WriteFile(path, data, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// each changes the header of every section whose name starts with prefix.
func (o editedObject) each(prefix string, change func(*elf.Section64)) {
	var file elf.Header64
	binary.Decode(o, binary.LittleEndian, &file)
	headers := make([]elf.Section64, file.Shnum)
	binary.Decode(o[file.Shoff:], binary.LittleEndian, headers)
	names := string(o[headers[file.Shstrndx].Off:])
	for i := range headers {
		if strings.HasPrefix(names[headers[i].Name:], prefix) {
			change(&headers[i])
		}
	}
	binary.Encode(o[file.Shoff:], binary.LittleEndian, headers)
}
