package diag

// scripts holds the headlines about linker scripts, and the notes that the parser adds.
var scripts = map[Code]wording{
	"script-not-found": {
		"cannot open linker script file {file}: it is not in this folder, nor in any that -L names before it",
		"无法打开链接脚本 {file}（cannot open linker script file）：它不在当前目录，也不在此前 -L 给出的任何目录里"},
	"script-not-text": {
		"{file} is no linker script: it is not plain text. A script must be saved as UTF-8 or ASCII",
		"{file} 不是链接脚本：它不是纯文本。脚本必须保存为 UTF-8 或 ASCII"},
	"script-without-t": {
		"{file} contains output sections; did you forget -T?",
		"{file} 含有输出节；是不是忘了 -T（did you forget -T）？"},
	"script-needs-spaces": {
		"Here {sign} can be part of a name, so {word} is read as one word. Put a space on each side of the {sign}.",
		"在这里 {sign} 可以是名字的一部分，所以 {word} 被当作一个词。请在 {sign} 的两边各加一个空格。"},
	"script-needs-semicolon": {
		"The statement on line {line} must end with a semicolon.",
		"第 {line} 行的语句必须以分号结尾。"},
	"odd-number": {
		"{word} is read as the number {value}. A leading 0 means octal, and a final b, d, h, o or x gives the base. Quote a symbol of such a name",
		"{word} 被读作数字 {value}。以 0 开头表示八进制，结尾的 b、d、h、o 或 x 表示进制。这样命名的符号要加引号"},
	"not-constant": {
		"nonconstant expression for {purpose}: {expression} must be made of numbers alone",
		"{purpose} 的表达式不是常量（nonconstant expression）：{expression} 只能由数字组成"},
	"provided-counter": {
		"can not PROVIDE assignment to location counter",
		"不能对位置计数器使用 PROVIDE（can not PROVIDE assignment to location counter）"},
	"two-load-addresses": {
		"section {section} has both a load address and a load region; keep either AT() or AT>",
		"节 {section} 既有加载地址又有加载区域（both a load address and a load region）；AT() 和 AT> 只能保留一个"},
	"two-startup-files": {
		"multiple STARTUP files: only one file can come first",
		"有多个 STARTUP 文件（multiple STARTUP files）：只能有一个文件排在最前"},
	"unknown-output-format": {
		"target {format} not found: the formats are elf64-x86-64, elf32-i386 and binary. objcopy makes others, such as ihex, from an ELF file",
		"找不到目标格式 {format}（target not found）：可用的格式是 elf64-x86-64、elf32-i386 和 binary。ihex 等其他格式可以用 objcopy 从 ELF 文件生成"},
	"unknown-architecture": {
		"cannot represent machine `{name}': OUTPUT_ARCH takes i386:x86-64 or i386",
		"无法表示机器 `{name}'（cannot represent machine）：OUTPUT_ARCH 只接受 i386:x86-64 或 i386"},
	"architecture-against-format": {
		"OUTPUT_ARCH({name}) is incompatible with the output's format. Add -m {emulation}, or an OUTPUT_FORMAT for that processor",
		"OUTPUT_ARCH({name}) 与输出格式不兼容（incompatible）。请加上 -m {emulation}，或者写出对应处理器的 OUTPUT_FORMAT"},
	"flat-keeps-garbage": {
		"--gc-sections does nothing for a flat binary. Link an ELF file, and convert it with objcopy -O binary",
		"--gc-sections 对平坦二进制文件不起作用。请先链接成 ELF 文件，再用 objcopy -O binary 转换"},
	"insert-not-found": {
		"{section} not found for insert: the default script has no output section of that name",
		"找不到 INSERT 所指的 {section}（not found for insert）：默认脚本里没有这个名字的输出节"},

	"script-assertion": {"{message} (the script's ASSERT failed)", "{message}（脚本中的 ASSERT 不成立）"},
	"undefined-section": {
		"undefined section `{section}' referenced in expression",
		"表达式引用了不存在的输出节 `{section}'（undefined section referenced in expression）"},
	"unknown-constant": {
		"unknown constant `{name}' referenced in expression: there are MAXPAGESIZE and COMMONPAGESIZE",
		"表达式引用了未知的常量 `{name}'（unknown constant）：只有 MAXPAGESIZE 和 COMMONPAGESIZE"},
	"forward-address": {
		"non constant or forward reference address expression for {purpose}: {expression} is not known until {section} has been placed",
		"{purpose} 的地址表达式含有前向引用（forward reference）：要等 {section} 放置之后才知道 {expression}"},
	"counter-backwards": {
		"cannot move location counter backwards (from {from} to {to}) inside {section}",
		"在 {section} 内部不能让位置计数器后退（cannot move location counter backwards）：从 {from} 到 {to}"},
	"counter-went-back": {
		"dot moved backwards before `{section}', so its load address is its address. Give it one with AT() if that is not meant",
		"位置计数器在 `{section}' 之前后退了（dot moved backwards），所以它的加载地址就是它的地址。如果这不是本意，请用 AT() 指定"},
	"script-unsettled": {
		"the script does not converge: after {rounds} rounds, {name} still changes (from {from} to {to}). It depends on itself",
		"脚本不收敛：执行 {rounds} 轮之后，{name} 仍在变化（从 {from} 到 {to}）。它依赖于它自己"},

	"region-not-declared": {
		"memory region `{region}' not declared, so it is taken to start at 0 and have no end",
		"内存区域 `{region}' 没有声明（not declared），因此视为从 0 开始且没有上限"},
	"region-redeclared": {
		"redeclaration of memory region `{region}'",
		"内存区域 `{region}' 被重复声明（redeclaration of memory region）"},
	"bad-region-alias": {
		"cannot make `{alias}' an alias of memory region `{region}': the first name must be new, and the second declared",
		"无法让 `{alias}' 成为内存区域 `{region}' 的别名：前者必须是新名字，后者必须已经声明"},
	"no-region": {
		"no memory region specified for loadable section `{section}'",
		"没有为可加载的节 `{section}' 指定内存区域（no memory region specified）"},
	"outside-region": {
		"address {address} of section `{section}' is not within region `{region}', which runs from {origin} to {end}",
		"节 `{section}' 的地址 {address} 不在区域 `{region}' 之内（not within region），该区域从 {origin} 到 {end}"},
	"region-overflow": {
		"section `{section}' will not fit in region `{region}': region `{region}' overflowed by {excess} bytes",
		"节 `{section}' 放不进区域 `{region}'（will not fit in region）：该区域溢出了 {excess} 字节"},

	"orphan-placed": {
		"orphan section `{section}' from `{file}' being placed in section `{output}'",
		"来自 `{file}' 的孤儿节（orphan section）`{section}' 被放入节 `{output}'"},
	"orphan-refused": {
		"unplaced orphan section `{section}' from `{file}'",
		"来自 `{file}' 的孤儿节 `{section}' 没有被放置（unplaced orphan section）"},
	"discarded-table": {
		"discarded output section: `{section}'. The linker made it because the code or the dynamic loader uses it",
		"输出节 `{section}' 被丢弃了（discarded output section）。链接器生成它，是因为代码或动态链接器要用到它"},
	"cross-reference": {
		"prohibited cross reference from {section} to `{display}' in {other}",
		"禁止从 {section} 引用 {other} 中的 `{display}'（prohibited cross reference）"},
	"bounds-without-section": {
		"undefined reference to `{display}': the linker defines it only if there is an output section named {section}, and the script makes none",
		"对 `{display}' 的引用未定义（undefined reference）：只有存在名为 {section} 的输出节时链接器才定义它，而脚本没有生成这个节"},
	"header-not-loaded": {
		"undefined reference to `{display}': no segment holds the ELF header. Link without -N and -n, and start any script with . = ADDRESS + SIZEOF_HEADERS;",
		"对 `{display}' 的引用未定义（undefined reference）：没有任何段包含 ELF 头。请不要用 -N 或 -n；如果有脚本，请在它的开头写 . = 地址 + SIZEOF_HEADERS;"},
	"flat-too-large": {
		"the flat binary would have {size} bytes, and the limit is {limit}. It stores every byte between its sections: {other} ends at {end}, and {section} is loaded at {address}",
		"平坦二进制文件将有 {size} 字节，而上限是 {limit}。它要存下各节之间的每个字节：{other} 结束于 {end}，而 {section} 加载在 {address}"},

	"tls-apart": {
		"TLS sections are not adjacent: {section} lies between {first} and {last}",
		"TLS 节不相邻（TLS sections are not adjacent）：{section} 位于 {first} 和 {last} 之间"},
	"segments-unused": {
		"no sections assigned to phdrs: write :NAME after an output section to put it in a segment",
		"没有任何节被分配给程序头（no sections assigned to phdrs）：在输出节后面写 :名字，即可把它放进某个段"},
	"unknown-segment": {
		"section `{section}' assigned to non-existent phdr `{segment}'",
		"节 `{section}' 被分配给了不存在的程序头 `{segment}'（non-existent phdr）"},
	"headers-not-first": {
		"PHDRS and FILEHDR are not supported when prior PT_LOAD headers lack them",
		"前面的 PT_LOAD 没有 PHDRS 和 FILEHDR 时，后面的也不能有（prior PT_LOAD headers lack them）"},
	"headers-not-loaded": {
		"PHDR segment not covered by LOAD segment. Start the script with . = ADDRESS + SIZEOF_HEADERS; or give the first PT_LOAD the words FILEHDR PHDRS",
		"PHDR 段不在任何 LOAD 段之内（PHDR segment not covered by LOAD segment）。请在脚本开头写 . = 地址 + SIZEOF_HEADERS;，或者给第一个 PT_LOAD 加上 FILEHDR PHDRS"},
	"no-room-for-headers": {
		"not enough room for program headers, try linking with -N: they need {size} bytes before {section}, which is at {address}",
		"没有足够的空间放程序头（not enough room for program headers），可以试试 -N：它们需要 {section} 之前的 {size} 字节，而该节位于 {address}"},
	"load-address-adjusted": {
		"section {section} lma {from} adjusted to {to}, since it cannot lie before the end of what precedes it in its segment",
		"节 {section} 的加载地址 {from} 被调整为 {to}（lma adjusted），因为它不能位于所在段中前面内容的末尾之前"},
	"section-in-no-segment": {
		"allocated section `{section}' not in segment, so nothing will load it",
		"需要分配内存的节 `{section}' 不在任何段中（not in segment），所以它不会被加载"},
}
