package homework_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

var statics = map[string]string{"main.c": `int before = 1; static int first = 2, second = 3, table[4] = {4}; static char flag;
	static int spare(void) { return 0; }
	static int helper(void) { return 1; }
	int (*hook)(void) = helper, *inside = &table[2];
	int main(void) { static int count = 5; second = 9; flag = 1; return first + table[3] + count + second + helper() + spare() + before + "text"[before]; }`}

func parse(text string) uint64 {
	n, _ := strconv.ParseInt(text, 0, 64)
	return uint64(n)
}

func TestARelocationQuestionNamesAStatic(t *testing.T) {
	for compile, machine := range map[string]string{"-fno-pie": "", "-fpie -fdata-sections": "", "-m32 -fno-pie": "-m elf_i386", "-m32 -fpie": "-m elf_i386"} {
		b := newBench(t, "gcc -O0 -c main.c "+compile, statics)
		link := "ld " + machine + " -e main -Tdata=0x8604030 -o prog main.o"
		names := b.Must(link + " && nm prog")
		ask := "link = '" + link + "'; file = 'main.o';"
		// objdump says which variable each instruction of the linked program reaches.
		code := b.Must("objdump -dw prog")
		cases := map[string]string{"first": "", "second": "nth = 2", "flag": "", "table": "", "count": ""}
		if strings.Contains(compile, "-fno-pie") {
			cases["helper"] = "section = '.data'"
		}
		for name, keys := range cases {
			keys = ask + "symbol = '" + name + "';" + keys + ";"
			address := parse("0x" + regexp.MustCompile(`(?m)^(\w+) \w ` + name + `(\.\d+)?$`).FindStringSubmatch(names)[1])
			forwards := b.pose("relocation", keys)
			b.CheckRelocation(forwards)
			if got := keyOf(b.pose("relocation", keys+"ask = 'symbol-address'"), "symbol-address"); parse(got) != address {
				t.Errorf("%s: %s is at %s, and nm says %#x", compile, name, got, address)
			}
			if name == "table" {
				address += 12
			}
			target := fmt.Sprintf("%x", address)
			if compile == "-m32 -fpie" { // it is reached from the GOT
				target = fmt.Sprintf("%#x\\(", int64(address-parse("0x"+regexp.MustCompile(`(\w+) \w _GLOBAL_OFFSET_TABLE_`).FindStringSubmatch(names)[1])))
			}
			if name != "helper" && !regexp.MustCompile(keyOf(forwards, "bytes")+".*"+target).MatchString(code) {
				t.Errorf("%s: the bytes %s do not reach %s:\n%s", compile, keyOf(forwards, "bytes"), name, code)
			}
		}
		b.refuses("relocation", ask+"symbol = 'first'; nth = 2", "second (.data")
		b.refuses("relocation", ask+"symbol = 'spare'", "-ffunction-sections")
	}
}

func TestAnEntryThatPointsBeforeItsArray(t *testing.T) {
	b := newBench(t, "as -o main.o main.s", map[string]string{"main.s": `.globl main, open; main: mov items-4(,%rdi,4), %eax; mov open, %eax
		.data; open: .long 1; .size open, 4; items: .long 2, 3; .size items, 8`})
	for symbol, offset := range map[string]string{"items": "0x3", "open": "0xa"} {
		s := b.pose("relocation", "link = 'ld -e main -o prog main.o'; file = 'main.o'; symbol = '"+symbol+"'")
		if got, _ := homeworktest.Fact(s, "^Offset$"); got != offset {
			t.Errorf("the reference to %s is at %s", symbol, got)
		}
	}
}

func TestACallToAStaticInAnotherSection(t *testing.T) {
	for compile, machine := range map[string]string{"": "", "-m32": "-m elf_i386"} {
		b := newBench(t, "gcc -O0 -fno-pie -ffunction-sections -c main.c "+compile, statics)
		link := "ld " + machine + " -e main -o prog main.o"
		s := b.pose("relocation", "link = '"+link+"'; file = 'main.o'; section = '.text.main'; symbol = 'helper'")
		if call := fmt.Sprintf(`%x:\te8 %s +\tcall +\w+ <helper>`, parse(keyOf(s, "place"))-1, keyOf(s, "bytes")); !regexp.MustCompile(call).MatchString(b.Must(link + " && objdump -d prog")) {
			t.Errorf("%s: objdump shows no %s", compile, call)
		}
	}
}

func TestWorkingBackwardsFromALink(t *testing.T) {
	for compile, machine := range map[string]string{"": "", "-m32": "-m elf_i386"} {
		b := newBench(t, "gcc -O0 -fno-pie -c main.c "+compile, statics)
		keys := "link = 'ld " + machine + " -e main -Ttext=0x8401230 -Tdata=0x8604560 -o prog main.o'; file = 'main.o'; symbol = 'before';"
		forwards := b.pose("relocation", keys)
		for ask, fact := range map[string]string{"offset": "^Offset$", "section-address": "'s .text$", "symbol-address": "of before$", "addend": "^(Addend|Bytes at)"} {
			s := b.pose("relocation", keys+"ask = '"+ask+"'")
			if bytes, _ := homeworktest.Fact(s, "after linking"); bytes != "" { // else the reference's address is given
				b.CheckRelocation(s)
			}
			want, _ := homeworktest.Fact(forwards, fact)
			if shown, _ := homeworktest.Fact(s, fact); shown != "" || s.Line != "" || parse(keyOf(s, ask)) != parse(want) {
				t.Errorf("%s: %s is %s, want %s; the student sees %q and %q", compile, ask, keyOf(s, ask), want, shown, s.Line)
			}
		}
		b.refuses("relocation", keys+"ask = ['symbol-address', 'addend']", "cannot work out")
		b.refuses("relocation", keys+"ask = ['symbol-address', 'value']", "cannot work out")
	}
}

func TestAnEntryAgainstASectionGivesTheInputSectionsAddress(t *testing.T) {
	b := newBench(t, "gcc -O0 -fno-pie -c *.c", map[string]string{"main.c": statics["main.c"], "other.c": "int other = 1;"})
	s := b.pose("relocation", "link = 'ld -e main -Tdata=0x604000 -o prog other.o main.o'; file = 'main.o'; symbol = '.data'")
	if address, _ := homeworktest.Fact(s, "^Address of main.o's .data$"); parse(address) <= 0x604000 {
		t.Errorf("main.o's .data is at %q", address)
	}
}

func TestGivenNumbersAgreeWithGNULd(t *testing.T) {
	b, random := newBench(t, "true", nil), rand.New(rand.NewPCG(13, 5))
	for _, kind := range strings.Fields("X86_64_PC32 X86_64_PLT32 X86_64_PC64 X86_64_32 X86_64_32S X86_64_64 386_PC32 386_PLT32 386_32") {
		for range 2 {
			top := int64(1) << 30
			if kind[0] == '3' || kind == "X86_64_32" {
				top = 0xf0000000
			}
			numbers := map[string]string{
				"offset": fmt.Sprintf("%#x", random.IntN(0x100)), "addend": fmt.Sprintf("%#x", random.IntN(64)-32),
				"section-address": fmt.Sprintf("%#x", 0x10000+random.Int64N(top)), "symbol-address": fmt.Sprintf("%#x", 0x10000+random.Int64N(top)),
			}
			keys := func(without ...string) string {
				text := "type = 'R_" + kind + "';"
				for key, n := range numbers {
					if !slices.Contains(without, key) {
						text += key + " = '" + n + "';"
					}
				}
				return text
			}
			forwards := b.pose("relocation", keys())
			b.CheckRelocation(forwards)
			for _, ask := range []string{"offset", "addend", "section-address", "symbol-address"} {
				// The teacher may give the answer, which is then hidden, or the result from which it follows.
				for _, given := range []string{keys(), keys(ask) + "place = " + keyOf(forwards, "place") + "; bytes = '" + keyOf(forwards, "bytes") + "';"} {
					s := b.pose("relocation", given+"ask = '"+ask+"'")
					if keyOf(s, ask) != numbers[ask] || slices.ContainsFunc(s.Facts, func(f homework.Fact) bool { return f.Value == numbers[ask] }) {
						t.Errorf("%s: %s is %s, with the facts %v", given, ask, keyOf(s, ask), s.Facts)
					}
				}
			}
		}
	}
}

func TestSlipsInWorkingBackwards(t *testing.T) {
	b := newBench(t, "true", nil)
	const call = "type = 'R_X86_64_PC32'; offset = 0x20; section-address = 0x401100; addend = -4; symbol-address = 0x401000;"
	b.marks(b.pose("relocation", call+"ask = 'symbol-address'"), map[string]string{
		"symbol-address = 401000": "", "symbol-address = 0x400ffc": "no-addend", "symbol-address = 0x400ff8": "addend-added",
		"symbol-address = 0x400fff": "instruction-address", "symbol-address = -0x120": "absolute-for-relative", "symbol-address = -0x100": "offset-for-address",
		"symbol-address = 0x100401000": "unsigned", "symbol-address = 0xdd3f1123": "byte-order", "symbol-address = 7": "formula", "symbol-address = main": "form",
	})
	b.marks(b.pose("relocation", call+"ask = 'addend'"), map[string]string{
		"addend = -4": "", "addend = 0xfffffffc": "", "addend = fc ff ff ff": "", "addend = 4": "addend-sign", "addend = -5": "instruction-address",
	})
	b.marks(b.pose("relocation", call+"ask = 'section-address'"), map[string]string{"section-address = 0x401104": "no-addend"})
}

func TestOnlyTheNumbersThatMatterNeedBeGiven(t *testing.T) {
	b := newBench(t, "true", nil)
	for keys, want := range map[string]string{
		"offset = 15; place = 0x4004df; ask = 'section-address'":                          "0x4004d0",
		"addend = 0xfffffffc; place = 0x4004df; symbol-address = 0x4004e8; ask = 'value'": "0x5",
		"value = -52; ask = 'bytes'":                                                      "cc ff ff ff",
	} {
		if got := b.pose("relocation", "type = 'R_X86_64_PC32';"+keys).Items[0].Blanks[0].Key; got != want {
			t.Errorf("%s gives %s", keys, got)
		}
	}
	b.refuses("relocation", "type = 'R_X86_64_PC32'; addend = -4; symbol-address = 0x4004e8; ask = 'symbol-address'", "too few numbers")
}

func TestMistakesInGivenNumbers(t *testing.T) {
	b := newBench(t, "true", nil)
	for keys, says := range map[string]string{
		"offset = 1":                   "type is missing",
		"type = 'R_X86_64_GOTPCREL'":   "must be one of",
		"type = 'R_386_32'; adend = 1": "unknown key adend",
		"type = 'R_386_PC32'; addend = -4; symbol-address = 0x100":                           "too few numbers",
		"type = 'R_386_32'; addend = 0; symbol-address = 0x100000000":                        "32 bits",
		"type = 'R_386_32'; addend = 0; symbol-address = '08048000'":                         "must look like",
		"type = 'R_386_32'; addend = 0; symbol-address = -1":                                 "cannot be negative",
		"type = 'R_386_32'; addend = 0; bytes = '00 01'; ask = 'symbol-address'":             "00 00 00 00",
		"type = 'R_386_32'; addend = 0; value = 1":                                           "ask is missing",
		"type = 'R_386_32'; addend = 0; symbol-address = 2; value = 1; ask = 'bytes'":        "contradict",
		"type = 'R_X86_64_32S'; addend = 0; symbol-address = 0x80000000":                     "would fail",
		"type = 'R_X86_64_PC32'; addend = -4; place = 0x1000; symbol-address = 0x7f00000000": "would fail",
	} {
		b.refuses("relocation", keys, says)
	}
}
