package reliability

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"glasslink/linker"
)

// A scriptSeed is a script that links in the way that its use says.
type scriptSeed struct {
	use  int
	text string
}

// scriptUses are the ways to give the linker a script. The program's files come before each.
var scriptUses = []string{
	"fuzzed",
	"-shared libhelp.a --version-script=fuzzed",
	"-pie libhelp.a libshared.so --dynamic-list=fuzzed",
	"-T fuzzed libhelp.a libshared.so",
	"-T fuzzed libhelp.a --unresolved-symbols=ignore-all --gc-sections -M --print-memory-usage",
	"-T fuzzed libhelp.a --unresolved-symbols=ignore-all -N --orphan-handling=warn --sort-section=name",
	"-T fuzzed -r libhelp.a",
	"-T fuzzed -shared libhelp.a",
	"-T fuzzed --oformat binary --unresolved-symbols=ignore-all",
}

// included is a file for a fuzzed script to include. It can include itself too.
const included = "*(.rodata .rodata.*) . = ALIGN(4); after_constants = .;"

// scriptSeeds have every word of the language between them.
var scriptSeeds = []scriptSeed{
	{0, "/* libc.so is like this */ OUTPUT_FORMAT(elf64-x86-64) SEARCH_DIR(\".\")\nGROUP(-lhelp, AS_NEEDED(libshared.so))"},
	{0, "INPUT(libhelp.a libshared.so) ENTRY(helper) EXTERN(deeper) a = helper + 4K; PROVIDE(absent = (a - deeper) / 2 << !1); HIDDEN(b = -a % 3);"},
	{2, "{ helper; d[a-e]?p*; extern \"C++\" { area*; }; }; # a comment"},
	{3, "SECTIONS { .mine ALIGN(8) : SUBALIGN(4) { KEEP(*(table)) QUAD(helper) } } INSERT AFTER .data;"},
	{3, `OUTPUT_ARCH(i386:x86-64) ENTRY(helper) SECTIONS { . = SEGMENT_START("text-segment", 0x10000) + SIZEOF_HEADERS;
		.text : { *(.text .text.*) INCLUDE part.ld } =0x9090 . = DATA_SEGMENT_ALIGN(CONSTANT(MAXPAGESIZE), CONSTANT(COMMONPAGESIZE));
		.eh_frame : ONLY_IF_RW { *(.eh_frame) } .got : { *(.got) } . = DATA_SEGMENT_RELRO_END(0, .);
		.data : { *(.data*) } edata = .; .bss : { *(.bss COMMON) } end = .; . = DATA_SEGMENT_END(.); }`},
	{4, `MEMORY { rom (rx) : ORIGIN = 0x1000, LENGTH = 32K ram (rw!x) : org = ORIGIN(rom) + LENGTH(rom), len = 16K } REGION_ALIAS("code", rom)
		ENTRY(helper) SECTIONS { .text : { main.o(.text) libhelp.a:*(.text) *(SORT_BY_NAME(.text*)) *(.rodata*) } >code
		.init_array : { first = .; KEEP(*(SORT_BY_INIT_PRIORITY(.init_array*))) last = .; } >rom
		.data : ALIGN_WITH_INPUT { *(EXCLUDE_FILE(*help*) .data) } >ram AT>rom .bss (NOLOAD) : { *(.bss) . += 256; } >ram
		ASSERT(SIZEOF(.text) < 1M, "too large") /DISCARD/ : { *(.comment .note*) } }`},
	{5, `PHDRS { text PT_LOAD FILEHDR PHDRS FLAGS(5); data PT_LOAD AT(0x20000); tls PT_TLS; } STARTUP(libhelp.a)
		SECTIONS { . = 0x8000 + SIZEOF_HEADERS; .text : { *(.text*) FILL(0xcc) . = ALIGN(64); LONG(size) SHORT(1) BYTE(2) } :text
		.data BLOCK(4K) : { INPUT_SECTION_FLAGS(SHF_WRITE & !SHF_TLS) *(.data*) } :data .tdata : { *(.tdata) } :data :tls
		size = DEFINED(absent) ? MAX(1, 2) : LOG2CEIL(ALIGNOF(.data)) + ABSOLUTE(.) - LOADADDR(.text); }`},
	{5, `SECTIONS { .text 0x1000 : { *(.text*) } OVERLAY 0x9000 : AT(0xa000) { .one { LONG(1) } .two { LONG(2) } }
		.data 0xb000 : AT(0xc000) { *(.data*) } .info (INFO) : { BYTE(1) } } NOCROSSREFS(.one .two) LD_FEATURE("SANE_EXPR")`},
	{6, "FORCE_COMMON_ALLOCATION SECTIONS { .text 0 : { start = .; *(.text .text.*) } /DISCARD/ : { *(.comment) } }"},
	{7, "VERSION { V1 { global: helper; local: *; }; } SECTIONS { . = SIZEOF_HEADERS; .text : { *(.text*) } . = NEXT(4K); .data : { *(.data*) } }"},
	{8, "SECTIONS { . = 0x7c00; .text : { LONG(0x1badb002) . = 510; SHORT(0xaa55) } table : { *(table) } /DISCARD/ : { *(*) } }"},
}

func linkScript(t *testing.T, text string, choice uint64) *linker.Result {
	args := strings.Fields("-L. main.o support.o " + scriptUses[choice%uint64(len(scriptUses))])
	return check(t, programs(t)[0].files.with(fuzzed, []byte(text)).with("part.ld", []byte(included)), args, choice)
}

// FuzzScript gives its text as a linker script, an input, a version script or a dynamic list.
func FuzzScript(f *testing.F) {
	for _, seed := range scriptSeeds {
		f.Add(seed.text, uint64(seed.use))
	}
	f.Add(string(programs(f)[0].files["shared.map"]), uint64(1))
	f.Add("INPUT(fuzzed) SECTIONS { . = 0x1000; }", uint64(0))
	f.Add("#define A 1\nSECTIONS { INCLUDE fuzzed // 注释\n x = “y”； }", uint64(3))
	f.Add("SECTIONS { .text : { *(.text*) . += size; } size = SIZEOF(.text); }", uint64(4))
	f.Fuzz(func(t *testing.T, text string, choice uint64) { linkScript(t, text, choice) })
}

func TestScriptSeedsLink(t *testing.T) {
	for _, seed := range scriptSeeds {
		if result := linkScript(t, seed.text, uint64(seed.use)); result.Failed {
			t.Errorf("%s: %v", seed.text, result.Diagnostics)
		}
	}
}

// TestEditedScripts swaps the words of the seeds about. Most of what comes of that still parses, and little
// of what a fuzzer makes does.
func TestEditedScripts(t *testing.T) {
	word := regexp.MustCompile(`[\w.*]+`)
	var words []string
	for _, seed := range scriptSeeds {
		words = append(words, word.FindAllString(seed.text, -1)...)
	}
	for i, seed := range scriptSeeds {
		places := word.FindAllStringIndex(seed.text, -1)
		for n := range uint64(*edits / 15) {
			random, text := rand.New(rand.NewPCG(n, uint64(i))), seed.text
			for _, at := range slices.Backward(places) {
				old := text[at[0]:at[1]]
				if isNumber := old[0] >= '0' && old[0] <= '9'; isNumber && random.IntN(4) == 0 {
					text = text[:at[0]] + pick(random, fmt.Sprintf("%#x", pick(random, awkward...)), ".", "SIZEOF(.data)", "ADDR(.text)", "helper") + text[at[1]:]
				} else if random.IntN(len(places)) == 0 {
					text = text[:at[0]] + pick(random, words...) + text[at[1]:]
				}
			}
			t.Run(fmt.Sprintf("%d-%d", i, n), func(t *testing.T) {
				defer func() {
					if cause := recover(); cause != nil { // of a view; the other scripts are still worth trying
						t.Errorf("%v\n%s", cause, debug.Stack())
					}
				}()
				t.Log(text)
				linkScript(t, text, uint64(pick(random, seed.use, random.IntN(len(scriptUses))))+n*uint64(len(scriptUses)))
			})
		}
	}
}
