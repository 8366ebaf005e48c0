package objfile

import (
	"debug/elf"
	"strings"

	"glasslink/internal/lang"
)

// Purpose says in one sentence what a section of that name is for. A name such as
// ".text.startup" has the purpose of ".text". The result is false for a name with no customary use.
func Purpose(name string) (lang.Message, bool) {
	if strings.HasPrefix(name, ".debug_") {
		name = ".debug"
	} else if rest, ok := strings.CutPrefix(name, ".rel."); ok {
		name = ".rela." + rest
	}
	for name != "" {
		if purpose, ok := sectionPurposes[name]; ok {
			return purpose, true
		}
		name = name[:max(strings.LastIndexByte(name, '.'), 0)]
	}
	return lang.Message{}, false
}

var sectionPurposes = map[string]lang.Message{
	".text":             lang.M("The program's machine code.", "程序的机器代码。"),
	".rodata":           lang.M("Read-only data, such as string constants and the jump tables of switch statements.", "只读数据，例如字符串常量和 switch 语句的跳转表。"),
	".data":             lang.M("Global and static variables whose first value is not zero.", "初始值不为零的全局变量和静态变量。"),
	".data.rel.ro":      lang.M("Constants that hold addresses: relocated at load time, then made read-only.", "含有地址的常量：加载时先重定位，再设为只读。"),
	".bss":              lang.M("Global and static variables that start as zero; they take memory, but no room in the file.", "初始值为零的全局变量和静态变量；占内存，但不占文件空间。"),
	"COMMON":            lang.M("Space that the linker sets aside for uninitialised globals compiled with -fcommon.", "链接器为以 -fcommon 编译的未初始化全局变量分配的空间。"),
	".dynbss":           lang.M("Room for copies of shared libraries' variables that the program uses directly.", "为程序直接使用的共享库变量预留的副本空间。"),
	".tdata":            lang.M("The first values of thread-local variables; each thread gets a copy.", "线程局部变量的初始值；每个线程得到一份副本。"),
	".tbss":             lang.M("Thread-local variables that start as zero.", "初始值为零的线程局部变量。"),
	".symtab":           lang.M("The symbol table: the functions and variables that the file defines or refers to. strip removes it.", "符号表：文件定义或引用的函数和变量。strip 会删除它。"),
	".strtab":           lang.M("The names of the symbols in .symtab.", ".symtab 中各符号的名字。"),
	".shstrtab":         lang.M("The names of the sections.", "各个节的名字。"),
	".rela":             lang.M("Relocation entries: the places in one section that the linker must patch.", "重定位条目：某个节中需要链接器修改的位置。"),
	".rela.dyn":         lang.M("The places that are patched when the program is loaded.", "程序加载时要修改的位置。"),
	".rela.plt":         lang.M("Relocations that fill the GOT slots through which the PLT jumps.", "用来填写 PLT 跳转所经过的 GOT 条目的重定位。"),
	".rela.iplt":        lang.M("Relocations by which start-up code picks each indirect function's variant for this processor.", "启动代码靠这些重定位为每个间接函数挑选适合本处理器的版本。"),
	".relr.dyn":         lang.M("A packed list of the places to which the load address must be added.", "需要加上加载地址的各个位置的紧凑列表。"),
	".comment":          lang.M("The name and version of the compiler. It has nothing to do with COMMON.", "编译器的名称和版本。它与 COMMON 无关。"),
	".debug":            lang.M("Debugging information from -g: source lines, types and local variables. It is never loaded.", "-g 生成的调试信息：源代码行、类型和局部变量。它不会被加载。"),
	".eh_frame":         lang.M("How to unwind the stack from each function, for exceptions and debuggers.", "如何从每个函数展开栈，供异常处理和调试器使用。"),
	".eh_frame_hdr":     lang.M("A sorted index of .eh_frame.", ".eh_frame 的有序索引。"),
	".gcc_except_table": lang.M("Which handler or clean-up covers which instructions.", "哪些指令由哪个异常处理或清理代码负责。"),
	".note":             lang.M("A note for tools or for the loader.", "给工具或加载器的注记。"),
	".note.GNU-stack":   lang.M("An empty section whose flags tell the linker whether the code needs an executable stack.", "一个空节，它的标志告诉链接器这些代码是否需要可执行的栈。"),
	".group":            lang.M("A list of sections that are kept or dropped together.", "一组要么一起保留、要么一起丢弃的节。"),
	".init":             lang.M("The small function _init, which start-up code calls before main.", "小函数 _init，启动代码在 main 之前调用它。"),
	".fini":             lang.M("The small function _fini, which is called at exit.", "小函数 _fini，程序退出时调用。"),
	".init_array":       lang.M("The addresses of functions to call before main.", "在 main 之前要调用的函数的地址。"),
	".preinit_array":    lang.M("The addresses of functions to call before any library is initialised.", "在任何库初始化之前要调用的函数的地址。"),
	".fini_array":       lang.M("The addresses of functions to call at exit.", "程序退出时要调用的函数的地址。"),
	".interp":           lang.M("The path of the dynamic loader, which the kernel starts first.", "动态链接器的路径，内核会先启动它。"),
	".dynamic":          lang.M("Instructions for the dynamic loader: the libraries needed, and where its tables are.", "给动态链接器的说明：需要哪些库，各张表在哪里。"),
	".dynsym":           lang.M("The symbols that the dynamic loader can see.", "动态链接器能看到的符号。"),
	".dynstr":           lang.M("The names of dynamic symbols and of needed libraries.", "动态符号和所需共享库的名字。"),
	".hash":             lang.M("A hash table for finding names in .dynsym, in the older format.", "用于在 .dynsym 中查找名字的哈希表（旧格式）。"),
	".gnu.hash":         lang.M("A hash table for finding names in .dynsym.", "用于在 .dynsym 中查找名字的哈希表。"),
	".gnu.version":      lang.M("The version of each dynamic symbol.", "每个动态符号的版本。"),
	".gnu.version_r":    lang.M("The versions that this file needs from each library.", "本文件需要各个库提供的版本。"),
	".gnu.version_d":    lang.M("The versions that this library defines.", "本库定义的版本。"),
	".gnu.warning":      lang.M("A warning for the linker to print when a symbol is used.", "某个符号被使用时由链接器打印的警告。"),
	".got":              lang.M("The global offset table (GOT): addresses that code reads instead of containing them.", "全局偏移量表（GOT）：代码从这里读取地址，而不把地址写在指令里。"),
	".got.plt":          lang.M("The part of the GOT through which the PLT jumps.", "GOT 中供 PLT 跳转使用的部分。"),
	".plt":              lang.M("The procedure linkage table (PLT): small stubs that reach functions whose addresses are known only at run time.", "过程链接表（PLT）：一些小段代码，用来调用到运行时才知道地址的函数。"),
	".iplt":             lang.M("Stubs that reach indirect functions, whose variant is chosen at start-up.", "用来调用间接函数的小段代码，这些函数的版本在启动时选定。"),

	".note.gnu.build-id": lang.M("A hash that identifies this exact build.", "标识这一次构建的哈希值。"),
	".note.gnu.property": lang.M("Processor features that the code needs or supports.", "代码需要或支持的处理器特性。"),
}

// SegmentPurpose says in one sentence what a type of segment is for.
func SegmentPurpose(t elf.ProgType) lang.Message { return segmentPurposes[t] }

var segmentPurposes = map[elf.ProgType]lang.Message{
	elf.PT_LOAD:         lang.M("Mapped from the file into memory.", "从文件映射到内存。"),
	elf.PT_PHDR:         lang.M("Where this table itself lies in memory.", "这张表自身在内存中的位置。"),
	elf.PT_INTERP:       lang.M("Names the dynamic loader.", "给出动态链接器的路径。"),
	elf.PT_DYNAMIC:      lang.M("Where the dynamic loader finds its instructions.", "动态链接器在这里找到给它的说明。"),
	elf.PT_NOTE:         lang.M("Notes for tools and the loader.", "给工具和加载器的注记。"),
	elf.PT_TLS:          lang.M("The pattern for each thread's own variables.", "每个线程的局部变量的模板。"),
	elf.PT_GNU_EH_FRAME: lang.M("Where the index for unwinding the stack is.", "栈展开索引的位置。"),
	elf.PT_GNU_STACK:    lang.M("Gives the permissions of the stack.", "给出栈的访问权限。"),
	elf.PT_GNU_RELRO:    lang.M("Made read-only once it has been relocated.", "重定位完成后被设为只读。"),
	elf.PT_GNU_PROPERTY: lang.M("Processor features that the code needs or supports.", "代码需要或支持的处理器特性。"),
}

// TagPurpose says in one sentence what a dynamic entry tells the loader.
func TagPurpose(t elf.DynTag) lang.Message { return tagPurposes[t] }

var (
	relocationsAt   = lang.M("Where the relocations to apply at load time are.", "加载时要处理的重定位条目的位置。")
	relocationsSize = lang.M("The size of those relocations, in bytes.", "这些重定位条目的总字节数。")
	relocationSize  = lang.M("The size of one relocation entry.", "一个重定位条目的大小。")
	relativeCount   = lang.M("How many of them only add the load address.", "其中只需加上加载地址的条目数。")
	hashTableAt     = lang.M("Where the hash table for looking up names is.", "用于查找名字的哈希表的位置。")
	loaderFlags     = lang.M("Flags for the dynamic loader, such as binding every function at once.", "给动态链接器的标志，例如立即绑定所有函数。")
	listSize        = lang.M("The size of that list, in bytes.", "这个列表的字节数。")
	versionCount    = lang.M("How many entries that table has.", "这张表的条目数。")
)

var tagPurposes = map[elf.DynTag]lang.Message{
	elf.DT_NULL:          lang.M("The end of the list.", "列表到此结束。"),
	elf.DT_NEEDED:        lang.M("A library that must be loaded first.", "必须先加载的共享库。"),
	elf.DT_SONAME:        lang.M("The name by which programs will ask for this library.", "程序用来请求这个库的名字。"),
	elf.DT_RPATH:         lang.M("Folders to search for libraries, before LD_LIBRARY_PATH.", "查找共享库的目录，先于 LD_LIBRARY_PATH。"),
	elf.DT_RUNPATH:       lang.M("Folders to search for libraries, after LD_LIBRARY_PATH.", "查找共享库的目录，后于 LD_LIBRARY_PATH。"),
	elf.DT_INIT:          lang.M("A function to call after loading.", "加载之后要调用的函数。"),
	elf.DT_FINI:          lang.M("A function to call at exit.", "退出时要调用的函数。"),
	elf.DT_INIT_ARRAY:    lang.M("Where the list of functions to call after loading is.", "加载之后要调用的函数列表的位置。"),
	elf.DT_FINI_ARRAY:    lang.M("Where the list of functions to call at exit is.", "退出时要调用的函数列表的位置。"),
	elf.DT_PREINIT_ARRAY: lang.M("Where the list of functions to call first of all is.", "最先要调用的函数列表的位置。"),
	elf.DT_STRTAB:        lang.M("Where the names are (.dynstr).", "名字所在的位置（.dynstr）。"),
	elf.DT_STRSZ:         lang.M("The size of .dynstr, in bytes.", ".dynstr 的字节数。"),
	elf.DT_SYMTAB:        lang.M("Where the dynamic symbols are (.dynsym).", "动态符号的位置（.dynsym）。"),
	elf.DT_SYMENT:        lang.M("The size of one symbol entry.", "一个符号条目的大小。"),
	elf.DT_DEBUG:         lang.M("Filled in at run time, so that a debugger can find the loaded libraries.", "在运行时填写，以便调试器找到已加载的库。"),
	elf.DT_PLTGOT:        lang.M("Where the GOT slots of the PLT are.", "PLT 所用 GOT 条目的位置。"),
	elf.DT_JMPREL:        lang.M("Where the PLT's relocations are; they may wait for the first call.", "PLT 的重定位条目的位置；它们可以等到第一次调用时再处理。"),
	elf.DT_PLTRELSZ:      lang.M("The size of the PLT's relocations, in bytes.", "PLT 的重定位条目的总字节数。"),
	elf.DT_PLTREL:        lang.M("Whether the PLT's relocations are RELA (7) or REL (0x11).", "PLT 的重定位条目是 RELA（7）还是 REL（0x11）。"),
	elf.DT_TEXTREL:       lang.M("The loader must patch a read-only segment.", "动态链接器必须修改只读的段。"),
	elf.DT_SYMBOLIC:      lang.M("This library's own definitions come first for it.", "本库优先使用自己的定义。"),
	elf.DT_BIND_NOW:      lang.M("Bind every function at load time, not at its first call.", "在加载时绑定所有函数，而不是等到第一次调用。"),
	elf.DT_VERSYM:        lang.M("Where each dynamic symbol's version is.", "各动态符号的版本的位置。"),
	elf.DT_VERNEED:       lang.M("Where the table of needed versions is.", "所需版本表的位置。"),
	elf.DT_VERDEF:        lang.M("Where the table of defined versions is.", "所定义版本表的位置。"),

	elf.DT_RELA: relocationsAt, elf.DT_REL: relocationsAt, dtRelr: relocationsAt,
	elf.DT_RELASZ: relocationsSize, elf.DT_RELSZ: relocationsSize, dtRelrSize: relocationsSize,
	elf.DT_RELAENT: relocationSize, elf.DT_RELENT: relocationSize, dtRelrEntry: relocationSize,
	elf.DT_RELACOUNT: relativeCount, elf.DT_RELCOUNT: relativeCount,
	elf.DT_HASH: hashTableAt, elf.DT_GNU_HASH: hashTableAt,
	elf.DT_FLAGS: loaderFlags, elf.DT_FLAGS_1: loaderFlags,
	elf.DT_INIT_ARRAYSZ: listSize, elf.DT_FINI_ARRAYSZ: listSize, elf.DT_PREINIT_ARRAYSZ: listSize,
	elf.DT_VERNEEDNUM: versionCount, elf.DT_VERDEFNUM: versionCount,
}
