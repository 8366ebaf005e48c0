package diag

// scriptNotes holds the causes and cures of the errors that a linker script leads to.
var scriptNotes = map[Code]wording{
	// Names and files.
	"default-defines-after": {
		"The default script defines `{symbol}', but -T replaces that script. Add this to yours, after {section}: {symbol} = .;",
		"默认脚本会定义 `{symbol}'，但 -T 取代了默认脚本。请在你的脚本中 {section} 的后面加上：{symbol} = .;"},
	"default-defines-before": {
		"The default script defines `{symbol}', but -T replaces that script. Add this to yours, before {section}: {symbol} = .;",
		"默认脚本会定义 `{symbol}'，但 -T 取代了默认脚本。请在你的脚本中 {section} 的前面加上：{symbol} = .;"},
	"default-defines-around": {
		"The default script defines `{symbol}', but -T replaces that script. Add this to yours: {section} : { {stem}_start = .; KEEP(*(SORT({section}.*) {section})) {stem}_end = .; }",
		"默认脚本会定义 `{symbol}'，但 -T 取代了默认脚本。请在你的脚本中加上：{section} : { {stem}_start = .; KEEP(*(SORT({section}.*) {section})) {stem}_end = .; }"},
	"script-has-similar": {
		"{line} assigns `{name}', which is another name.",
		"{line} 赋值的是 `{name}'，那是另一个名字。"},
	"assign-in-script": {
		"The script does not assign it either. If it is to mark a place in memory, write there: {name} = .;",
		"脚本也没有给它赋值。如果它是用来标记内存中某个位置的，请在那个位置写上：{name} = .;"},
	"flat-has-no-got": {
		"{file} is position-independent code, which finds its data through the GOT, and ld makes no GOT for a flat binary. Compile with -fno-pie, and without -fPIC.",
		"{file} 是位置无关代码，要通过 GOT 找到数据，而 ld 不会为平坦二进制文件生成 GOT。请用 -fno-pie 编译，并且不要加 -fPIC。"},
	"entry-of-script": {
		"ENTRY or -e names `{symbol}' as the place to start, and no input has a global symbol of that name. Define it, or name the symbol that is meant.",
		"ENTRY 或 -e 指定从 `{symbol}' 开始执行，但没有任何输入含有这个名字的全局符号。请定义它，或者改成想要的那个符号。"},
	"expression-needs-symbol": {
		"A name in an expression must be a global symbol of the link, or one that the script assigns. `{symbol}' is neither, or has no value yet.",
		"表达式中的名字必须是本次链接中的全局符号，或者由脚本赋值。`{symbol}' 两者都不是，或者还没有值。"},
	"name-is-a-macro": {
		"The script has a #define for `{symbol}', which ld reads as a comment. Assign it instead: {symbol} = VALUE;",
		"脚本用 #define 定义了 `{symbol}'，而 ld 把那一行当作注释。请改用赋值：{symbol} = 值;"},
	"name-is-a-section": {
		"{section} is an output section, and no symbol. Write ADDR({name}) or SIZEOF({name}).",
		"{section} 是输出节，不是符号。请写 ADDR({name}) 或 SIZEOF({name})。"},
	"name-is-a-region": {
		"{region} is a memory region, and no symbol. Write ORIGIN({region}) or LENGTH({region}). To put a section there, write >{region} after its closing brace.",
		"{region} 是内存区域，不是符号。请写 ORIGIN({region}) 或 LENGTH({region})。要把节放进去，请在它的右花括号后面写 >{region}。"},
	"name-is-an-input-section": {
		"{section} is an input section, which went into {output}. An expression can name only an output section.",
		"{section} 是输入节，它被放进了 {output}。表达式只能引用输出节。"},
	"sections-are": {
		"The script's output sections are: {sections}",
		"脚本中的输出节有：{sections}"},
	"discarded-by-line": {
		"{line} discards {section}, with the pattern {pattern}. Narrow that pattern, or place the section on an earlier line: the first match wins.",
		"{line} 用模式 {pattern} 丢弃了 {section}。请缩小这个模式的范围，或者在更靠前的行放置该节：先匹配的优先。"},
	"discarded-as-orphan": {
		"No pattern matches {section}, so --orphan-handling=discard dropped it. Add a pattern for it.",
		"没有任何模式匹配 {section}，所以 --orphan-handling=discard 把它丢弃了。请为它加一个模式。"},
	"pattern-spells-file": {
		"The script's pattern names the file {file}, and the command line has {typed}. A name without a wildcard is a path for ld to open. Write {pattern} in the pattern.",
		"脚本中的模式写的文件是 {file}，而命令行上是 {typed}。不带通配符的名字会被 ld 当作路径去打开。请在模式中写 {pattern}。"},
	"pattern-links-twice": {
		"A pattern in {script} names {file}, and the command line has {typed}. The spellings differ, so the file is linked once for each. Write {pattern} in the pattern.",
		"{script} 中的一个模式写的是 {file}，而命令行上是 {typed}。两种写法不同，所以这个文件被链接了两次。请在模式中写 {pattern}。"},
	"pattern-needs-star": {
		"In an output section, a name outside a pattern's parentheses is a file. For the sections named {word} in all files, write *({name}).",
		"在输出节里，写在模式的圆括号之外的名字是文件名。要取所有文件中名为 {word} 的节，请写 *({name})。"},
	"pattern-names-a-file": {
		"The script has {file} in an output section, where a name without a wildcard is a file to link.",
		"脚本在某个输出节里写了 {file}；在那里，不带通配符的名字表示一个要链接的文件。"},
	"script-drops-folders": {
		"The library is in {folder}. The default script names that folder with SEARCH_DIR, but -T replaces that script. Add -L{folder}.",
		"这个库在 {folder} 中。默认脚本用 SEARCH_DIR 列出了这个目录，但 -T 取代了默认脚本。请加上 -L{folder}。"},
	"library-search-with-script": {
		"With -T, -lNAME looks for libNAME.so and libNAME.a only in the folders that -L and SEARCH_DIR name. Check the name {library}, or add -L with its folder.",
		"使用 -T 时，-lNAME 只在 -L 和 SEARCH_DIR 给出的目录中查找 libNAME.so 和 libNAME.a。请检查名字 {library}，或者用 -L 加上它所在的目录。"},
	"script-needs-t": {
		"Named as an input, {file} only adds to the default script, which takes the usual sections first. To replace that script, write -T {word}.",
		"作为输入文件给出时，{file} 只是对默认脚本的补充，常见的节会先被默认脚本取走。要取代默认脚本，请写 -T {word}。"},

	// Addresses and regions.
	"region-holds": {
		"{region} has {length} bytes, and would need {used}. Its output sections, in bytes: {sections}",
		"{region} 有 {length} 字节，而需要 {used} 字节。其中的输出节（单位为字节）：{sections}"},
	"largest-inputs": {
		"The largest input sections, in bytes: {sections}",
		"最大的几个输入节（单位为字节）：{sections}"},
	"region-holds-copies": {
		"{region} stores the first values of {sections}, because of AT>. So initialised variables take room in both regions.",
		"由于 AT>，{region} 存放着 {sections} 的初始值。所以已初始化的变量在两个区域里都占空间。"},
	"region-holds-orphans": {
		"No line of the script asks for {sections}. If the program does not need such an orphan, put it in /DISCARD/.",
		"脚本中没有任何一行要求放置 {sections}。如果程序不需要这样的孤儿节，请把它放进 /DISCARD/。"},
	"region-holds-gaps": {
		"{size} bytes are gaps between the sections, left by their alignments or addresses.",
		"有 {size} 字节是各节之间的空隙，由它们的对齐或地址造成。"},
	"region-holds-reserve": {
		"{line} reserves {size} bytes, with: {statement}",
		"{line} 预留了 {size} 字节，语句是：{statement}"},
	"region-cure": {
		"Move a section to another region, make the program smaller, or raise LENGTH if the memory is really there.",
		"可以把某个节移到别的区域、缩小程序，或者在确实有这么多内存时增大 LENGTH。"},
	"name-a-region": {
		"Write >REGION after the closing brace of {section}. The regions are: {regions}",
		"请在 {section} 的右花括号后面写上 >区域名。现有的区域：{regions}"},
	"regions-without-sections": {
		"Once MEMORY names regions, every section must go in one. Describe this one in SECTIONS, with >REGION after its closing brace.",
		"一旦 MEMORY 声明了区域，每个节都必须放进某个区域。请在 SECTIONS 中描述这个节，并在它的右花括号后面写上 >区域名。"},
	"regions-are": {
		"MEMORY declares: {regions}",
		"MEMORY 声明的区域有：{regions}"},
	"region-name-runs-on": {
		"ld takes the {sign} for part of the name. Put a space after {region}.",
		"ld 把 {sign} 当成了名字的一部分。请在 {region} 后面加一个空格。"},
	"no-regions": {
		"The script declares no regions. Add: MEMORY { NAME : ORIGIN = ADDRESS, LENGTH = SIZE }",
		"脚本没有声明任何区域。请加上：MEMORY { 名字 : ORIGIN = 地址, LENGTH = 大小 }"},
	"address-against-region": {
		"{section} is given the address {address}, which overrules the next free address of {region}. Remove the address, or name the region that holds it.",
		"{section} 被指定了地址 {address}，它优先于 {region} 的下一个空闲地址。请删掉这个地址，或者改用包含该地址的区域。"},
	"section-outgrows-region": {
		"{section} starts at {address} and has {size} bytes, which is {excess} too many.",
		"{section} 从 {address} 开始，有 {size} 字节，多出了 {excess} 字节。"},
	"overlap-room": {
		"{other} has {size} bytes, and {section} starts only {room} bytes after its start.",
		"{other} 有 {size} 字节，而 {section} 的起点只比它的起点晚 {room} 字节。"},
	"address-given": {
		"{line} gives {section} the address {address}. Choose one with room for it, or leave it out so that the section follows the one before.",
		"{line} 给 {section} 指定了地址 {address}。请选一个放得下的地址，或者不写地址，让这个节紧跟在前一个节之后。"},
	"address-from-flag": {
		"The command line puts {section} at {address}. Choose an address with room for it.",
		"命令行把 {section} 放在了 {address}。请选一个放得下它的地址。"},
	"counter-was-set": {
		"{line} moves the location counter from {from} to {to}, before {section}. Outside an output section nothing checks that the new address is free. To follow what comes before, write . = ALIGN(N); instead.",
		"{line} 在 {section} 之前把位置计数器从 {from} 移到了 {to}。在输出节之外，不会检查新地址是否空闲。要紧跟前面的内容，请改写成 . = ALIGN(N);"},
	"load-address-given": {
		"The AT() of {line} stores {section} at {address}. To store it just after {other}, write AT(LOADADDR({name}) + SIZEOF({name})).",
		"{line} 的 AT() 把 {section} 存放在 {address}。要让它紧跟在 {other} 之后存放，请写 AT(LOADADDR({name}) + SIZEOF({name}))。"},
	"load-address-follows": {
		"{section} has no AT, so its load address is as far from its address as that of the section before it. Give it an AT() of its own.",
		"{section} 没有 AT，所以它的加载地址与地址之差沿用前一个节的。请给它单独写一个 AT()。"},
	"region-is-unaware": {
		"The counter of {region} moves only for sections that are put there with > or AT>, and {section} is not. Put it there in that way, and check that no two regions overlap.",
		"只有用 > 或 AT> 放入的节才会推进 {region} 的计数器，而 {section} 不是这样放入的。请改用这种方式放置它，并检查各区域是否互相重叠。"},
	"orphan-has-no-line": {
		"No pattern matches {section}, so it is an orphan and ld chose its place. Add *({name}) to an output section, or to /DISCARD/ if the program does not need it.",
		"没有任何模式匹配 {section}，所以它是孤儿节，位置由 ld 决定。请把 *({name}) 加到某个输出节里；如果程序不需要它，就加到 /DISCARD/ 里。"},
	"orphan-is-common": {
		"COMMON stands for variables with no first value that were compiled with -fcommon, and no pattern matches it. Add *(COMMON) after *(.bss).",
		"COMMON 代表用 -fcommon 编译的、没有初始值的变量，而没有任何模式匹配它。请在 *(.bss) 后面加上 *(COMMON)。"},
	"orphan-is-the-linkers": {
		"The linker itself makes {section}, even if it stays empty. Give it a place: {section} : { *({section}) }",
		"{section} 是链接器自己生成的，即使它最终是空的。请给它安排位置：{section} : { *({section}) }"},
	"orphan-takes-no-memory": {
		"{section} takes no memory, so its place does not matter to the program. Put it in /DISCARD/, or keep it with: {name} 0 : { *({name}) }",
		"{section} 不占内存，所以它的位置对程序没有影响。可以把它放进 /DISCARD/，或者这样保留它：{name} 0 : { *({name}) }"},
	"widen-pattern": {
		"{line} has {pattern}, which matches whole names and so misses {section}. Write *({family} {family}.*).",
		"{line} 写的是 {pattern}，它按完整的名字匹配，所以漏掉了 {section}。请写成 *({family} {family}.*)。"},
	"section-is-past": {
		"{section} already has {size} bytes here, and this line allows {room}: that is {excess} too many.",
		"到这里 {section} 已经有 {size} 字节，而这一行只允许 {room} 字节：多出了 {excess} 字节。"},
	"counter-before-section": {
		"That is below the start of {section}, which is {address}. To choose a section's address, assign to . before the section, outside its braces.",
		"这个地址低于 {section} 的起点 {address}。要指定节的地址，请在该节之前、花括号之外给 . 赋值。"},
	"boot-sector-is-full": {
		"A boot sector has 510 bytes before its signature. Compile with -Os, or move code to a second stage that the first loads.",
		"引导扇区在签名之前只有 510 字节。请用 -Os 编译，或者把代码移到由第一阶段加载的第二阶段。"},
	"offset-not-address": {
		"Inside an output section a plain number is an offset from its start, so {line} moves to {address} and not to {number}. For that address in {section}, write . = {offset}; or . = ABSOLUTE({number});",
		"在输出节内部，单纯的数字是相对于节起点的偏移，所以 {line} 移到的是 {address}，而不是 {number}。要在 {section} 中移到那个地址，请写 . = {offset}; 或 . = ABSOLUTE({number});"},
	"gap-is-stored": {
		"{line} skips {size} bytes inside {section}, and the file must store them all: {statement}",
		"{line} 在 {section} 内部跳过了 {size} 字节，文件必须把它们全部存下来：{statement}"},
	"values-from-ahead": {
		"These are used before they are settled: {names}. One of them changes with what it is used for. Use a value from an earlier line in its place.",
		"这些值在确定之前就被使用了：{names}。其中有一个会随着它所决定的东西而变化。请改用前面的行已经确定的值。"},
	"far-needs-load-region": {
		"{line} gives {section} no load address, so it is stored where it runs. Add AT>{region} after its region, and let the start-up code copy it from LOADADDR({name}).",
		"{line} 没有给 {section} 指定加载地址，所以它存放在运行的位置。请在它的区域后面加上 AT>{region}，并让启动代码从 LOADADDR({name}) 把它复制过去。"},
	"far-needs-load-address": {
		"{line} gives {section} no load address, so it is stored where it runs. Add {words} after its colon. The start-up code must then copy or map it to its address.",
		"{line} 没有给 {section} 指定加载地址，所以它存放在运行的位置。请在它的冒号后面加上 {words}。之后启动代码必须把它复制或映射到它的地址。"},
	"far-unwanted": {
		"{section} lies apart from the rest. If the program does not need it, put *({name}) in a script's /DISCARD/, or give objcopy -R {section}.",
		"{section} 与其余的节相距很远。如果程序不需要它，请把 *({name}) 放进脚本的 /DISCARD/，或者给 objcopy 加上 -R {section}。"},
	"code-beside-data": {
		"{code} and {data} are in one segment, which has the rights of both. To part them, start a new page between them with . = ALIGN(4096); or use PHDRS. Where nothing enforces the rights, as in a boot sector, add --no-warn-rwx-segments.",
		"{code} 和 {data} 在同一个段里，这个段兼有两者的权限。要分开它们，请用 . = ALIGN(4096); 在两者之间另起一页，或者使用 PHDRS。如果没有任何机制检查这些权限（例如引导扇区），可以加上 --no-warn-rwx-segments。"},
	"code-beside-data-in-region": {
		"{code} and {data} are in one segment, which has the rights of both. To part them, use PHDRS, or start a new page in their region with the heading {name} : ALIGN(4096). Where nothing enforces the rights, add --no-warn-rwx-segments.",
		"{code} 和 {data} 在同一个段里，这个段兼有两者的权限。要分开它们，请使用 PHDRS，或者把节的开头写成 {name} : ALIGN(4096)，在它们的区域里另起一页。如果没有任何机制检查这些权限，可以加上 --no-warn-rwx-segments。"},
	"code-beside-list": {
		"{code} and {data} are in one segment, which has the rights of both. {data} is marked writable, but only lists functions to call. Give it the heading {name} (READONLY) : and do the same for any other such list.",
		"{code} 和 {data} 在同一个段里，这个段兼有两者的权限。{data} 被标记为可写，但它只是要调用的函数的列表。请把它的开头写成 {name} (READONLY) : ，其他这样的列表也照此处理。"},
	"script-puts-target": {
		"The script puts the target at {address} ({name}).",
		"脚本把目标放在了 {address}（{name}）。"},
	"needs-kernel-model": {
		"{file} was compiled for addresses in the lowest 2 GB. For the highest 2 GB, compile it with -mcmodel=kernel -fno-pie.",
		"{file} 是按最低的 2 GB 地址编译的。要用最高的 2 GB，请用 -mcmodel=kernel -fno-pie 编译它。"},
	"needs-large-model": {
		"{file} was compiled to reach it with 32 bits. Choose nearer addresses, or compile with -mcmodel=large.",
		"{file} 编译成用 32 位来访问它。请选择更近的地址，或者用 -mcmodel=large 编译。"},
	"needs-wide-address": {
		"Load the whole address into a 64-bit register, with movabs (in nasm, mov). Code that runs before paging is on needs the load address instead: subtract the distance between the two from the symbol.",
		"请用 movabs（在 nasm 中是 mov）把完整的地址装入 64 位寄存器。在开启分页之前运行的代码需要的则是加载地址：请从符号中减去两个地址之差。"},
	"beyond-real-mode": {
		"16 bits reach only 64 KB. Put 16-bit code and its data below 0x10000, or link them at their offset in a segment and give the place in memory with AT().",
		"16 位只能访问 64 KB。请把 16 位代码及其数据放在 0x10000 以下，或者按它们在段内的偏移来链接，再用 AT() 给出在内存中的位置。"},
}
