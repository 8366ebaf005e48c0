package diag

// headlines are the first lines of diagnostics. The Chinese keeps GNU ld's English phrase where
// a student would search for it. docs/diagnostics.md has an entry for each.
var headlines = map[Code]wording{
	// Symbols.
	"undefined-reference": {
		"undefined reference to `{display}'",
		"对 `{display}' 的引用未定义（undefined reference）"},
	"multiple-definition": {
		"multiple definition of `{display}' in {file}; first defined in {first}",
		"`{display}' 在 {file} 中重复定义（multiple definition）；它首先定义于 {first}"},
	"required-undefined": {
		"required symbol `{display}' not defined",
		"--require-defined 要求的符号 `{display}' 没有定义"},
	"no-entry": {
		"cannot find entry symbol {symbol}; defaulting to {address}",
		"找不到入口符号 {symbol}（cannot find entry symbol）；改用默认地址 {address}"},
	"size-mismatch": {
		"`{display}' has size {size} in {file}, whose definition is used, but size {otherSize} in {other}",
		"`{display}' 在 {file} 中的大小是 {size}（采用这个定义），但在 {other} 中是 {otherSize}"},
	"kind-mismatch": {
		"`{display}' is a function in {function} but a variable in {variable}; the definition in {file} is used",
		"`{display}' 在 {function} 中是函数，在 {variable} 中却是变量；采用的是 {file} 中的定义"},
	"alignment-mismatch": {
		"alignment {alignment} of symbol `{display}' in {file} is smaller than {otherAlignment} in {other}",
		"符号 `{display}' 在 {file} 中按 {alignment} 字节对齐，小于 {other} 要求的 {otherAlignment}"},
	"tls-mismatch": {
		"`{display}' is thread-local (TLS) in {file} but not in {other}",
		"`{display}' 在 {file} 中是线程局部（TLS）的，在 {other} 中却不是"},
	"common-overridden": {
		"{file}: definition of `{display}' overriding common from {other}",
		"{file} 中 `{display}' 的定义取代了 {other} 中的 COMMON 符号（overriding common）"},
	"multiple-common": {
		"multiple common of `{display}', in {file} and {other}",
		"{file} 和 {other} 中都有 COMMON 符号 `{display}'（multiple common）"},
	"unresolvable-expression": {
		"unresolvable symbol `{display}' referenced in expression for `{target}'",
		"`{target}' 的表达式引用了无法解析的符号 `{display}'（unresolvable symbol）"},
	"division-by-zero": {
		"division by zero in the expression for `{display}'",
		"`{display}' 的表达式中出现了除以零"},
	"library-warning": {
		"use of `{display}': {text}",
		"使用了 `{display}'，它的库提醒：{text}"},

	// Shared libraries.
	"library-missing": {
		"undefined reference to symbol `{display}'; {library}: DSO missing from command line",
		"对符号 `{display}' 的引用未定义；命令行中缺少共享库 {library}（DSO missing from command line）"},
	"needed-not-found": {
		"{library}, needed by {file}, not found (try using -rpath or -rpath-link)",
		"找不到 {file} 所需的 {library}（可以试试 -rpath 或 -rpath-link）"},
	"hidden-needed-by-library": {
		"hidden symbol `{display}' in {file} is referenced by DSO {library}; give it default visibility",
		"共享库 {library} 引用了 {file} 中的隐藏符号 `{display}'（hidden symbol is referenced by DSO）；请把它的可见性改为 default"},
	"static-link-of-shared": {
		"attempted static link of dynamic object `{file}'; drop -static, or name the library's .a file",
		"试图静态链接共享库 `{file}'（attempted static link of dynamic object）；请去掉 -static，或者改用该库的 .a 文件"},
	"copy-of-protected": {
		"copy relocation against non-copyable protected symbol `{display}' in {library}; recompile its user with -fPIC",
		"不能对 {library} 中受保护（protected）的符号 `{display}' 做复制重定位（copy relocation）；请用 -fPIC 重新编译使用它的文件"},
	"copy-without-size": {
		"dynamic variable `{display}' is zero size in {library}, so none of it is copied into the program",
		"{library} 中的变量 `{display}' 大小为 0，所以它的内容不会被复制到程序中"},
	"default-interpreter": {
		"the program will ask for the loader {interpreter}, which Linux systems seldom have; link with gcc, or give -dynamic-linker",
		"程序将使用动态链接器 {interpreter}，但 Linux 系统通常没有这个文件；请用 gcc 链接，或者用 -dynamic-linker 指定"},
	"version-not-found": {
		"version node not found for symbol {symbol}@{version}; define {version} first in a --version-script",
		"找不到 {symbol}@{version} 的版本节点（version node not found）；请先在 --version-script 中定义 {version}"},
	"version-clash": {
		"version tag `{version}' is a duplicate, or is anonymous beside other tags",
		"版本标签 `{version}' 重复，或者匿名标签与其他标签同时出现"},
	"version-of-undefined": {
		"{symbol}: undefined version: {version}; the version script names a symbol that no input defines",
		"版本脚本把 {symbol} 列在版本 {version} 中，但没有任何输入文件定义它（undefined version）"},

	// Relocations and addresses.
	"needs-pic": {
		"{file}: relocation {type} against symbol `{display}' can not be used when making a {output}",
		"{file}：生成位置无关的输出时，不能对符号 `{display}' 使用重定位 {type}（can not be used when making a {output}）"},
	"relocation-overflow": {
		"relocation truncated to fit: {type} against `{display}'",
		"对 `{display}' 的重定位 {type} 的结果放不进它的字段（relocation truncated to fit）"},
	"text-relocation": {
		"{file}: relocation against `{display}' in read-only section `{section}'; creating DT_TEXTREL in a {output}",
		"{file}：只读节 `{section}' 中有对 `{display}' 的重定位，要留给加载器处理（creating DT_TEXTREL in a {output}）"},
	"text-relocation-refused": {
		"read-only segment has dynamic relocations, which -z text forbids: against `{display}' in `{section}' of {file}",
		"只读段中有动态重定位（read-only segment has dynamic relocations），而 -z text 不允许这样：{file} 的 `{section}' 引用了 `{display}'"},
	"unknown-relocation": {
		"{file}: unsupported relocation type {number} ({type})",
		"{file}：不支持的重定位类型 {number}（{type}；unsupported relocation type）"},
	"bad-tls-sequence": {
		"{file}: TLS transition from {type} against `{display}' failed: the instructions are not those that the psABI prescribes",
		"{file}：无法改写对 `{display}' 的 {type}（TLS transition failed）：这里的指令不是 psABI 规定的序列"},
	"not-thread-local": {
		"{file}: {type} is a TLS relocation, but `{display}' is not thread-local",
		"{file}：{type} 是 TLS 重定位，但 `{display}' 不是线程局部变量"},
	"discarded-reference": {
		"`{display}' is referenced here, but defined in discarded section",
		"这里引用了 `{display}'，但定义它的节已被丢弃（defined in discarded section）"},
	"sections-overlap": {
		"section {section} {kind} {range} overlaps section {other} {kind} {otherRange}",
		"节 {section} 的 {kind} {range} 与节 {other} 的 {kind} {otherRange} 重叠（overlaps）"},
	"address-overflow": {
		"section {section} does not fit in the address space",
		"节 {section} 超出了地址空间"},
	"executable-stack": {
		"{file}: requires executable stack (because the .note.GNU-stack section is executable)",
		"{file} 要求栈可执行（requires executable stack），因为它的 .note.GNU-stack 节是可执行的"},
	"missing-stack-note": {
		"{file}: missing .note.GNU-stack section implies executable stack",
		"{file} 没有 .note.GNU-stack 节，所以栈将是可执行的（missing .note.GNU-stack section implies executable stack）"},
	"rwx-segment": {
		"{file} has a LOAD segment with RWX permissions",
		"{file} 有一个同时可读、可写、可执行的段（LOAD segment with RWX permissions）"},

	// Input files.
	"no-input-files": {
		"no input files",
		"没有输入文件（no input files）"},
	"file-not-found": {
		"cannot find {file}: No such file or directory",
		"找不到 {file}：没有这个文件（No such file or directory）"},
	"file-unreadable": {
		"cannot read {file}: {cause}",
		"无法读取 {file}：{cause}"},
	"library-not-found": {
		"cannot find -l{library}",
		"找不到库 -l{library}（cannot find -l{library}）"},
	"skipping-incompatible": {
		"skipping incompatible {file} when searching for {wanted}",
		"查找 {wanted} 时跳过了体系结构不符的 {file}（skipping incompatible）"},
	"wrong-architecture": {
		"{machine} architecture of input file `{file}' is incompatible with {output} output",
		"输入文件 `{file}' 的体系结构是 {machine}，与 {output} 的输出不兼容（incompatible）"},
	"foreign-machine": {
		"{file}: file in wrong format: it is ELF for {machine}, not for x86-64 or i386",
		"{file}：文件格式不对（file in wrong format）：它是用于 {machine} 的 ELF 文件，不是 x86-64 或 i386 的"},
	"foreign-format": {
		"{file}: file format not recognized: it is a {format} file, not ELF",
		"{file}：无法识别的文件格式（file format not recognized）：它是 {format} 文件，不是 ELF"},
	"unknown-format": {
		"{file}: file format not recognized: it is no ELF file, archive or linker script",
		"{file}：无法识别的文件格式（file format not recognized）：它不是 ELF 文件、存档文件或链接脚本"},
	"text-file": {
		"{file}: file format not recognized: it is text, and no linker script",
		"{file}：无法识别的文件格式（file format not recognized）：它是文本，而且不是链接脚本"},
	"empty-file": {
		"{file} is empty, and adds nothing to the link",
		"{file} 是空文件，对链接没有任何作用"},
	"executable-input": {
		"cannot use executable file '{file}' as input to a link; compile its source with gcc -c",
		"不能把可执行文件 '{file}' 用作链接的输入（cannot use executable file）；请用 gcc -c 编译它的源文件"},
	"lto-object": {
		"{file} holds a compiler's intermediate code (LTO) and no machine code; recompile it with -fno-lto, or with gcc's -ffat-lto-objects",
		"{file} 中只有编译器的中间代码（LTO），没有机器代码；请用 -fno-lto 或 gcc 的 -ffat-lto-objects 重新编译"},
	"truncated-file": {
		"{file}: file truncated: {part} would end at byte {end}, but the file has {size}",
		"{file}：文件不完整（file truncated）：{part} 应在第 {end} 字节结束，但文件只有 {size} 字节"},
	"damaged-file": {
		"{file} is damaged: {field} cannot be {value}",
		"{file} 已损坏：{field} 不可能是 {value}"},
	"bad-compression": {
		"{file}: unable to decompress section {section}: {cause}",
		"{file}：无法解压节 {section}：{cause}"},
	"old-compression": {
		"{file}: {section} is compressed in GNU's obsolete way; recompile with -gz, or run objcopy --decompress-debug-sections",
		"{file}：{section} 使用了已过时的 GNU 压缩格式；请用 -gz 重新编译，或者运行 objcopy --decompress-debug-sections"},
	"bad-frames": {
		"error in {file}(.eh_frame); the section is copied as it is, and exceptions may not unwind through its code",
		"{file} 的 .eh_frame 有错误；该节被原样复制，异常可能无法穿过它的代码"},
	"archive-without-index": {
		"{file}: archive has no index; run ranlib to add one",
		"{file}：存档文件没有索引（archive has no index）；请运行 ranlib 添加索引"},
	"nested-archive": {
		"{file}: a thin archive that holds an ordinary archive is not supported; name the inner archive itself",
		"{file}：不支持包含普通存档文件的瘦存档文件（thin archive）；请直接给出里面的存档文件"},
	"member-not-object": {
		"member {file} in archive is not an object",
		"存档文件的成员 {file} 不是可重定位目标文件"},
	"script-syntax": {
		"{file}:{line}: syntax error in linker script: expected {expected}, found {found}",
		"{file}:{line}：链接脚本有语法错误（syntax error）：应为 {expected}，实为 {found}"},

	// The command line.
	"unknown-option": {
		"unrecognized option '{option}'; --help lists the options",
		"无法识别的选项 '{option}'（unrecognized option）；--help 会列出所有选项"},
	"unsupported-option": {
		"GNU ld's option {option} is not supported; leave it out, or link with GNU ld",
		"不支持 GNU ld 的选项 {option}；请去掉它，或者改用 GNU ld"},
	"unknown-keyword": {
		"-z {keyword} ignored",
		"已忽略无法识别的 -z {keyword}"},
	"unknown-emulation": {
		"unrecognised emulation mode: {value}; -m takes elf_x86_64 or elf_i386",
		"无法识别的目标 {value}（unrecognised emulation mode）；-m 后面只能是 elf_x86_64 或 elf_i386"},
	"missing-value": {
		"option '{option}' requires an argument",
		"选项 '{option}' 需要一个参数"},
	"bad-value": {
		"option '{option}' cannot take the value `{value}'",
		"选项 '{option}' 不能取值 `{value}'"},
	"bad-address": {
		"invalid hex number `{value}' for '{option}'",
		"'{option}' 的值 `{value}' 不是有效的十六进制数（invalid hex number）"},
	"conflicting-options": {
		"{first} and {second} may not be used together",
		"{first} 和 {second} 不能同时使用"},
	"unmatched-option": {
		"{option} has no {opener} before it",
		"{option} 之前没有对应的 {opener}"},
	"missing-end-group": {
		"missing --end-group; added as last command line option",
		"缺少 --end-group；已把它加在命令行末尾"},
	"gc-without-root": {
		"--gc-sections requires a defined symbol root specified by -e or -u",
		"--gc-sections 与 -r 一起使用时，需要用 -e 或 -u 指定一个起始符号"},
	"not-text": {
		"response file {file} is not plain text; save it as UTF-8",
		"响应文件 {file} 不是纯文本；请把它保存为 UTF-8"},
	"unclosed-quote": {
		"response file {file} has a quotation mark that is never closed",
		"响应文件 {file} 中有一个引号没有闭合"},

	// Limits, and the output.
	"over-limit": {
		"{file}: {what} is {value}, over the limit of {limit}",
		"{file}：{what} 为 {value}，超过了上限 {limit}"},
	"nested-too-deep": {
		"{file}: nested past the limit of {limit}; does it include itself?",
		"{file}：嵌套超过了上限 {limit}；它是不是包含了自己？"},
	"expression-too-long": {
		"{file}:{line}: an expression has more than {limit} operators in a row, which is glasslink's limit. Put groups of its terms in parentheses",
		"{file}:{line}：表达式中连续的运算符超过了 {limit} 个，这是 glasslink 的上限。请用圆括号把其中的项分组"},
	"expression-too-deep": {
		"{file}:{line}: parentheses or operators are nested past the limit of {limit}",
		"{file}:{line}：括号或运算符的嵌套超过了上限 {limit}"},
	"output-too-large": {
		"the output would take {size} bytes, over the limit of {limit}",
		"输出文件将有 {size} 字节，超过了上限 {limit}"},
	"too-many-errors": {
		"there are more than {limit} errors; the rest are not shown",
		"错误超过了 {limit} 个；其余的不再显示"},
	"too-many-warnings": {
		"there are more than {limit} warnings; the rest are not shown",
		"警告超过了 {limit} 个；其余的不再显示"},
	"too-many-repeats": {
		"{file} is linked more than {limit} times; do scripts name each other?",
		"{file} 被链接了 {limit} 次以上；是不是链接脚本在相互引用？"},
	"too-many-words": {
		"{file} has more than {limit} words",
		"{file} 中的单词超过了 {limit} 个"},
	"output-is-input": {
		"input file '{file}' is the same as output file",
		"输入文件 '{file}' 同时也是输出文件（is the same as output file）"},
	"explanation-is-output": {
		"the explanation is not saved, because '{file}' is also the output file",
		"没有保存讲解，因为 '{file}' 同时也是输出文件"},
	"cannot-write": {
		"cannot write output file {file}: {cause}",
		"无法写入输出文件 {file}：{cause}"},
	"fatal-warnings": {
		"warnings are treated as errors, because of --fatal-warnings",
		"由于指定了 --fatal-warnings，警告被当作错误"},
	"internal-error": {
		"internal error: {cause}. This is a bug in glasslink; please report it with the input files",
		"内部错误：{cause}。这是 glasslink 自身的缺陷；请附上输入文件报告这个问题"},

	// Reports that a flag such as -y asks for.
	"traced-definition": {
		"{file}: definition of {symbol}",
		"{file}：定义了 {symbol}"},
	"traced-reference": {
		"{file}: reference to {symbol}",
		"{file}：引用了 {symbol}"},
	"removed-section": {
		"removing unused section '{section}' in file '{file}'",
		"删除文件 '{file}' 中未被使用的节 '{section}'"},
}
