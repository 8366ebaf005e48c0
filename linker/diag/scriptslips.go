package diag

// scriptSlips holds what the parser says of the slips in a linker script.
var scriptSlips = map[Code]wording{
	// The causes of syntax errors.
	"script-extra-semicolon": {
		"Remove this semicolon. One ends an assignment, but here none may follow a closing brace, a region, an ASSERT or another semicolon.",
		"请删掉这个分号。分号用于结束赋值语句；在这里，右花括号、内存区域、ASSERT 或另一个分号的后面都不能有分号。"},
	"script-needs-colon": {
		"An output section needs a colon before its brace, with a space before the colon: {section} : { ... }",
		"输出节的花括号之前要有冒号，冒号之前要有空格：{section} : { ... }"},
	"script-line-comment": {
		"Line {line} has //, which starts no comment in a linker script. Write /* ... */.",
		"第 {line} 行有 //，而它在链接脚本中不是注释。请写成 /* ... */。"},
	"script-never-closed": {
		"The {sign} on line {line} is still open at the end of the file. A {closer} is missing.",
		"第 {line} 行的 {sign} 直到文件末尾都没有闭合。缺少一个 {closer}。"},
	"script-still-open": {
		"The {sign} on line {line} is still open here. Close it with {closer} first.",
		"第 {line} 行的 {sign} 到这里还没有闭合。请先用 {closer} 把它闭合。"},
	"script-closes-nothing": {
		"This {sign} closes nothing. It, or an earlier one, is one too many.",
		"这个 {sign} 没有与之配对的左括号。它或者前面的某一个是多余的。"},
	"script-comments-do-not-nest": {
		"This */ ends no comment. Comments do not nest: each ends at its first */.",
		"这个 */ 不对应任何注释。注释不能嵌套：每个注释在遇到的第一个 */ 处结束。"},
	"script-keyword-case": {
		"Keywords are in capitals: write {keyword} for {word}.",
		"关键字必须大写：请把 {word} 写成 {keyword}。"},
	"script-number-form": {
		"{word} is no number. A number is written as 4096, 0x1000, 1000h or 4K. The only units are K and M: there is no G, KB, U or L, and no _ between digits. Write 1024M for a gigabyte.",
		"{word} 不是数字。数字可以写成 4096、0x1000、1000h 或 4K。单位只有 K 和 M：没有 G、KB、U 或 L，数字之间也不能有 _。1 GB 请写成 1024M。"},
	"script-lookalike": {
		"Line {line} has {character} where a script needs the ASCII character {plain}",
		"第 {line} 行有 {character}，而脚本需要的是 ASCII（英文半角）字符 {plain}"},
	"script-for-preprocessor": {
		"Line {line} has {directive}, which is for the C preprocessor; ld does not run it. Link with the output of: gcc -E -P -undef -x c {file}",
		"第 {line} 行有 {directive}，它是给 C 预处理器的，而 ld 不会运行预处理器。请用这条命令的输出来链接：gcc -E -P -undef -x c {file}"},
	"script-unknown-command": {
		"{word} is no command. The usual ones are ENTRY, SECTIONS, MEMORY, PHDRS, OUTPUT_FORMAT and OUTPUT_ARCH.",
		"{word} 不是命令。常用的命令有 ENTRY、SECTIONS、MEMORY、PHDRS、OUTPUT_FORMAT 和 OUTPUT_ARCH。"},
	"script-outside-sections": {
		"An output section must be inside SECTIONS { ... }, and no brace is open here.",
		"输出节必须写在 SECTIONS { ... } 里面，而这里不在任何花括号之内。"},
	"script-section-form": {
		"The parts of an output section come in this order, and most may be left out: NAME ADDRESS (NOLOAD) : AT(...) ALIGN(...) SUBALIGN(...) { ... } >REGION AT>REGION :SEGMENT =FILL",
		"输出节的各部分按如下顺序书写，其中大多数可以省略：名字 地址 (NOLOAD) : AT(...) ALIGN(...) SUBALIGN(...) { ... } >区域 AT>区域 :段 =填充值"},
	"script-pattern-form": {
		"A pattern is FILES(SECTIONS), as in *(.text .text.*). Only spaces separate patterns, and the names inside them.",
		"模式的形式是 文件(节)，例如 *(.text .text.*)。模式之间、以及模式里的名字之间，都只用空格分隔。"},
	"script-region-form": {
		"A region is written as: NAME (rwx) : ORIGIN = ADDRESS, LENGTH = SIZE",
		"内存区域的写法是：名字 (rwx) : ORIGIN = 地址, LENGTH = 大小"},
	"script-has-banner": {
		"This is all that ld --verbose printed. The script is only what lies between the two rows of =.",
		"这是 ld --verbose 输出的全部内容。只有两行等号之间的部分才是脚本。"},
	"read-as-script": {
		"Read as a linker script, it goes wrong on line {line}, at: {found}",
		"把它当作链接脚本来读，会在第 {line} 行出错，位置是：{found}"},
	"script-for-other-processor": {
		"{name} is for another processor, and this linker makes only x86-64 and i386 programs. Use the ld of that processor's toolchain. To try the layout with x86 objects, remove OUTPUT_ARCH and OUTPUT_FORMAT.",
		"{name} 属于另一种处理器，而这个链接器只生成 x86-64 和 i386 程序。请使用那种处理器的工具链中的 ld。如果想用 x86 目标文件试验这个布局，请删掉 OUTPUT_ARCH 和 OUTPUT_FORMAT。"},

	// What parses, and is a mistake.
	"invalid-character": {
		"ignoring invalid character `{character}' in script",
		"忽略脚本中的无效字符 `{character}'（ignoring invalid character）"},
	"directive-is-comment": {
		"{directive} has no effect: in a linker script, # starts a comment",
		"{directive} 不起作用：在链接脚本中，# 是注释的开头"},
	"slashes-are-a-name": {
		"{word} is read as a name, since // starts no comment in a linker script. Write /* ... */",
		"{word} 被当作名字，因为 // 在链接脚本中不是注释。请写成 /* ... */"},
	"comma-in-pattern": {
		"this pattern asks for a section named `{word}', with the comma. Separate names with spaces alone",
		"这个模式要找的是名为 `{word}' 的节，逗号也算在名字里。名字之间请只用空格分隔"},
	"pattern-names-files": {
		"{word} matches the names of files, not of sections. Write *({section})",
		"{word} 匹配的是文件名，而不是节名。请写成 *({section})"},
	"discard-misspelt": {
		"{section} is an ordinary output section, and discards nothing. Write /DISCARD/",
		"{section} 只是一个普通的输出节，不会丢弃任何东西。请写成 /DISCARD/"},
}
