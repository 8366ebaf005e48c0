// Package defaultscript writes the linker script that a link has when -T gives none. It is an
// ordinary script, run by the same code as any other, and ld --verbose prints it.
//
// It gives the addresses that GNU ld's default script gives. It is shorter, since it leaves out the
// sections that no compiler for x86 Linux makes any more. The linker finds a place for those anyway.
package defaultscript

import (
	"fmt"
	"strings"

	"glasslink/linker/internal/arch/supported"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/record"
)

// Name is what the default script is called where a file's name would stand.
const Name = "default script"

// Parse gives the default script for a command line.
func Parse(o *options.Options) *script.Script {
	source := script.NewSource(Name, Text(o, false))
	source.BuiltIn = true
	parsed, problem := script.Parse(source, nil)
	if problem != nil {
		panic(problem)
	}
	return parsed
}

// Verbose gives the link's script as --verbose prints it. The rows of = are GNU ld's, and people cut the script out by them.
func Verbose(o *options.Options) string {
	kind, text := "internal", Text(o, strings.HasPrefix(strings.ToLower(o.Language), "zh"))
	for _, item := range o.Items {
		if o.OwnScript && item.Script != nil && item.Name != "" {
			kind, text = "external", item.Script.Sources[0].Text
		}
	}
	rule := strings.Repeat("=", 50) + "\n"
	return "using " + kind + " linker script:\n" + rule + text + "\n" + rule
}

// writer is the script's text under construction.
type writer struct {
	strings.Builder
	*options.Options
	chinese bool
	word    uint64
	indent  string
}

// say writes a comment. Each has a line to itself, so a statement has the same place in both languages.
func (w *writer) say(english, chinese string) {
	if w.chinese {
		english = chinese
	}
	w.put("/* " + english + " */")
}

// part starts a new paragraph with a comment.
func (w *writer) part(english, chinese string) {
	w.WriteByte('\n')
	w.say(english, chinese)
}

func (w *writer) put(lines ...string) {
	for _, line := range lines {
		w.WriteString(w.indent)
		w.WriteString(line)
		w.WriteByte('\n')
	}
}

func (w *writer) putIf(wanted bool, lines ...string) {
	if wanted {
		w.put(lines...)
	}
}

// alone writes output sections that each take only the input sections of their own name.
func (w *writer) alone(address, names string) {
	for name := range strings.FieldsSeq(names) {
		w.put(name + address + " : { *(" + name + ") }")
	}
}

func (w *writer) isProgram() bool { return w.ScriptKind != record.Library || w.Unpaged }

func (w *writer) isFixed() bool { return w.ScriptKind == record.Executable || w.Unpaged }

func (w *writer) separatesCode() bool { return w.SeparateCode && !w.Unpaged }

// Text writes the default script for a command line, with its comments in English or in Chinese.
func Text(o *options.Options, chinese bool) string {
	w := &writer{Options: o, chinese: chinese, word: supported.Machines[o.Machine].Class.Word()}
	w.Grow(8 << 10)
	if o.Kind == record.Relocatable {
		w.say("With -r nothing gets an address. Each section joins the others of its name.", "使用 -r 时不分配地址。每个节与同名的节合并。")
		w.searchDirs()
		return w.String()
	}
	w.say("The script that a link has when -T gives none. It is run from top to bottom.", "没有用 -T 给出脚本时使用的链接脚本。它从上到下执行。")
	w.putIf(w.isProgram(), "ENTRY(_start)")
	w.put("", "SECTIONS {")
	w.indent = "  "
	w.headers()
	w.code()
	w.constants()
	w.relro()
	w.variables()
	w.unloaded()
	w.indent = ""
	w.put("}")
	w.searchDirs()
	return w.String()
}

func (w *writer) headers() {
	base := uint64(0)
	if w.isFixed() {
		base = supported.Machines[w.Emulation].ImageBase
		w.say(`"." is the location counter: the next free address. The file's headers come first.`, "“.”是位置计数器，即下一个空闲地址。文件头排在最前面。")
	} else {
		w.say(`"." is the location counter. It starts at 0, and the loader moves the whole file.`, "“.”是位置计数器。它从 0 开始，加载器会整体移动这个文件。")
	}
	start := fmt.Sprintf(`SEGMENT_START("text-segment", %#x)`, base)
	w.putIf(w.isProgram(), "PROVIDE(__executable_start = "+start+");")
	w.put(". = " + start + " + SIZEOF_HEADERS;")

	w.part("What the loader reads. A section that gets no bytes is left out.", "供加载器读取的内容。没有任何字节的节会被略去。")
	if w.isProgram() {
		w.alone("", ".interp")
	}
	rel := "rel"
	if supported.Machines[w.Machine].Rela {
		rel = "rela"
	}
	w.alone("", ".note.gnu.build-id .hash .gnu.hash .dynsym .dynstr .gnu.version .gnu.version_d .gnu.version_r ."+rel+".dyn")
	if w.isFixed() {
		w.put("."+rel+".plt : {", "  *(."+rel+".plt)")
		w.between("__"+rel+"_iplt", "  *(."+rel+".iplt)")
		w.put("}")
	} else { // a static PIE finds its IRELATIVE entries through .dynamic, and would apply them twice
		w.put("." + rel + ".plt : { *(." + rel + ".plt) *(." + rel + ".iplt) }")
	}
	w.putIf(w.PackRelative, ".relr.dyn : { *(.relr.dyn) }")
}

// between writes some patterns, with symbols for where they start and end. The start-up code of a program reads those.
func (w *writer) between(prefix string, patterns ...string) {
	w.putIf(w.isProgram(), "  PROVIDE_HIDDEN("+prefix+"_start = .);")
	w.put(patterns...)
	w.putIf(w.isProgram(), "  PROVIDE_HIDDEN("+prefix+"_end = .);")
}

const nextPage = "ALIGN(CONSTANT(MAXPAGESIZE))"

func (w *writer) code() {
	if w.separatesCode() {
		w.part("The code has pages of its own, so that nothing else is executable.", "代码独占若干页，这样其他内容都不可执行。")
		w.put(". = " + nextPage + ";")
	} else {
		w.part("The code.", "代码。")
	}
	w.put(".init : { KEEP(*(SORT_NONE(.init))) }", ".plt : { *(.plt) *(.iplt) }")
	w.alone("", ".plt.got .plt.sec")
	w.put(".text : {")
	w.indent += "  "
	w.say("An input section goes to the first pattern that matches it. * is any file.", "输入节归第一个与它匹配的模式。* 表示任意文件。")
	w.indent = "  "
	w.put(
		"  *(.text.unlikely .text.*_unlikely .text.unlikely.*)",
		"  *(.text.exit .text.exit.*)",
		"  *(.text.startup .text.startup.*)",
		"  *(.text.hot .text.hot.*)",
		"  *(SORT(.text.sorted.*))",
		"  *(.text .text.* .stub .gnu.linkonce.t.*)",
		"}",
		".fini : { KEEP(*(SORT_NONE(.fini))) }")
	w.say("PROVIDE defines a symbol only if the program uses it and does not define it.", "只有当程序用到某个符号而又没有定义它时，PROVIDE 才定义它。")
	w.put("PROVIDE(etext = .); PROVIDE(_etext = .); PROVIDE(__etext = .);")
}

func (w *writer) constants() {
	w.part("Constants, and the tables for unwinding the stack.", "常量，以及用于栈展开的表。")
	w.putIf(w.separatesCode(), `. = SEGMENT_START("rodata-segment", `+nextPage+");")
	w.put(".rodata : { *(.rodata .rodata.* .gnu.linkonce.r.*) }")
	w.alone("", ".rodata1 .eh_frame_hdr")
	w.unwinding("ONLY_IF_RO")
}

func (w *writer) unwinding(constraint string) {
	w.put(
		".eh_frame : "+constraint+" { KEEP(*(.eh_frame)) }",
		".sframe : "+constraint+" { *(.sframe) }",
		".gcc_except_table : "+constraint+" { *(.gcc_except_table .gcc_except_table.*) }")
}

func (w *writer) relro() {
	if w.WritableText {
		w.part("With -N, what is writable follows at once.", "使用 -N 时，可写的内容紧随其后。")
	} else {
		w.part("What is writable starts on a new page, since a page has one set of permissions.", "可写的内容从新的一页开始，因为一页只有一组权限。")
		w.put(". = DATA_SEGMENT_ALIGN(CONSTANT(MAXPAGESIZE), CONSTANT(COMMONPAGESIZE));")
	}
	w.unwinding("ONLY_IF_RW")
	w.say("The template of each thread's own variables.", "每个线程自有变量的模板。")
	if w.isProgram() {
		w.put(".tdata : { PROVIDE_HIDDEN(__tdata_start = .); *(.tdata .tdata.* .gnu.linkonce.td.*) }")
	} else {
		w.put(".tdata : { *(.tdata .tdata.* .gnu.linkonce.td.*) }")
	}
	w.put(".tbss : { *(.tbss .tbss.* .gnu.linkonce.tb.*) *(.tcommon) }")
	w.say("Lists of functions to call at start and exit. Nothing refers to them, so they need KEEP.", "启动和退出时要调用的函数的列表。没有东西引用它们，所以需要 KEEP。")
	w.put(".preinit_array : {")
	w.between("__preinit_array", "  KEEP(*(.preinit_array))")
	w.put("}")
	w.functionList("init_array", "ctors")
	w.functionList("fini_array", "dtors")
	w.put(".ctors : { KEEP(*(.ctors)) }", ".dtors : { KEEP(*(.dtors)) }", ".jcr : { KEEP(*(.jcr)) }")
	w.say("Pointers that the loader fills in.", "由加载器填写的指针。")
	w.put(".data.rel.ro : {",
		"  *(.data.rel.ro.local* .gnu.linkonce.d.rel.ro.local.*)",
		"  *(.data.rel.ro .data.rel.ro.* .gnu.linkonce.d.rel.ro.*)",
		"}")
	w.alone("", ".dynamic")
	w.got()
}

// functionList writes .init_array or .fini_array. An old gcc's start files walk the older list themselves.
func (w *writer) functionList(name, older string) {
	w.put("." + name + " : {")
	w.between("__"+name,
		"  KEEP(*(SORT_BY_INIT_PRIORITY(."+name+".*) SORT_BY_INIT_PRIORITY(."+older+".*)))",
		"  KEEP(*(."+name+" EXCLUDE_FILE(*crtbegin*.o *crtend*.o) ."+older+"))")
	w.put("}")
}

func (w *writer) got() {
	endOfRelro := func(reserved string) {
		if w.Relro {
			w.say("The loader then makes everything up to here read-only (RELRO), so this must end a page.", "随后加载器把到此为止的内容设为只读（RELRO），所以这里必须是一页的末尾。")
		}
		w.put(". = DATA_SEGMENT_RELRO_END(" + reserved + ", .);")
	}
	if w.BindNow() && w.Relro && !w.Unpaged { // nothing is bound lazily, so the PLT's slots too can be made read-only
		w.put(".got : { *(.got.plt) *(.got) }")
		endOfRelro("0")
		return
	}
	w.alone("", ".got")
	if !w.WritableText { // the first three words of .got.plt are written only at start-up
		endOfRelro(fmt.Sprintf("SIZEOF(.got.plt) >= %d ? %[1]d : 0", 3*w.word))
	}
	w.alone("", ".got.plt")
}

func (w *writer) variables() {
	symbol := func(name string) string {
		if w.isProgram() {
			return name + " = .;"
		}
		return "PROVIDE(" + name + " = .);"
	}
	w.part("Variables. Those that start as zero come last, and take no room in the file.", "变量。初值为零的排在最后，不占文件空间。")
	w.put(".data : { *(.data .data.* .gnu.linkonce.d.*) }")
	w.alone("", ".data1")
	padToWord := fmt.Sprintf("  . = ALIGN(. != 0 ? %d : 1);", w.word)
	w.put(symbol("_edata")+" PROVIDE(edata = .);", ". = .;", symbol("__bss_start"))
	w.put(".bss : {", "  *(.dynbss)", "  *(.bss .bss.* .gnu.linkonce.b.*)", "  *(COMMON)", padToWord, "}")
	toWord := fmt.Sprintf(". = ALIGN(%d);", w.word)
	if w.word == elfio.ELF64.Word() {
		const sameOffset = " " + nextPage + " + (. & (CONSTANT(MAXPAGESIZE) - 1))"
		w.say("With -mcmodel=medium, large variables go beyond all the rest.", "使用 -mcmodel=medium 时，大变量放在其余所有内容之后。")
		w.put(".lbss : { *(.lbss .lbss.*) *(LARGE_COMMON) }", toWord, `. = SEGMENT_START("ldata-segment", .);`,
			".lrodata"+sameOffset+" : { *(.lrodata .lrodata.*) }",
			".ldata"+sameOffset+" : {", "  *(.ldata .ldata.*)", padToWord, "}")
	}
	w.put(toWord, symbol("_end")+" PROVIDE(end = .);")
	w.putIf(!w.WritableText, ". = DATA_SEGMENT_END(.);")
}

func (w *writer) unloaded() {
	w.part("These are in the file only, for tools such as debuggers. They are not loaded.", "这些节只在文件里，供调试器等工具使用，不会被加载。")
	w.alone(" 0", ".stab .stabstr .comment")
	w.put(".gnu.build.attributes 0 : { *(.gnu.build.attributes .gnu.build.attributes.*) }")
	w.alone(" 0", `.debug_aranges .debug_pubnames .debug_info .debug_abbrev .debug_line .debug_frame .debug_str .debug_loc
		.debug_macinfo .debug_pubtypes .debug_ranges .debug_addr .debug_line_str .debug_loclists .debug_macro .debug_names
		.debug_rnglists .debug_str_offsets`)
	w.put("/DISCARD/ : { *(.gnu_debuglink) *(.gnu.lto_*) }")
}

func (w *writer) searchDirs() {
	w.part("Where -l looks, after the folders of -L. The = stands for --sysroot.", "-l 在 -L 的目录之后查找的位置。= 代表 --sysroot。")
	for _, dir := range supported.Machines[w.Machine].SearchDirs {
		w.put(`SEARCH_DIR("=` + dir + `")`)
	}
}
