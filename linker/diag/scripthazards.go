package diag

// scriptHazards holds what is said of a link that succeeds, and whose script has laid it out wrongly.
var scriptHazards = map[Code]wording{
	// Headlines.
	"entry-not-first": {
		"the entry point `{display}' is at offset {offset} of the image, which starts with {section}. An image has no header to say so, and is usually entered at its first byte",
		"入口点 `{display}' 位于映像的偏移 {offset} 处，而映像以 {section} 开头。映像没有文件头来指明入口，通常从第一个字节开始执行"},
	"multiboot-dropped": {
		"the multiboot header in {section} is not in the output, so a multiboot loader will refuse the kernel",
		"{section} 中的 multiboot 头不在输出文件里，所以 multiboot 加载器会拒绝这个内核"},
	"multiboot-too-far": {
		"the multiboot header in {section} is at offset {offset} of the file, and a loader searches only the first {limit} bytes",
		"{section} 中的 multiboot 头位于文件偏移 {offset} 处，而加载器只搜索前 {limit} 字节"},
	"multiboot-misaligned": {
		"the multiboot header in {section} is at offset {offset} of the file, and a loader looks only at multiples of {align}. Align it to {align} in its source",
		"{section} 中的 multiboot 头位于文件偏移 {offset} 处，而加载器只检查 {align} 的倍数的位置。请在源文件中把它按 {align} 对齐"},
	"signature-misplaced": {
		"the boot signature 55 AA is at offset {offset} of the image, and the BIOS looks for it at 510",
		"引导签名 55 AA 位于映像的偏移 {offset} 处，而 BIOS 在偏移 510 处查找它"},
	"signature-swapped": {
		"the boot sector ends with AA 55, and the BIOS looks for 55 AA. x86 stores a number's low byte first, so as one 16-bit number the signature is 0xaa55",
		"引导扇区以 AA 55 结尾，而 BIOS 查找的是 55 AA。x86 先存放数的低字节，所以写成一个 16 位的数时，签名是 0xaa55"},
	"orphan-past-signature": {
		"the orphan {section} is at offset {offset} of the image, after the boot signature. The BIOS loads only the first 512 bytes",
		"孤儿节 {section} 位于映像的偏移 {offset} 处，在引导签名之后。BIOS 只加载前 512 字节"},
	"orphan-among-zeros": {
		"the orphan {section} is at {address}, between `{start}' and `{end}'. Code that clears that range as .bss will wipe it",
		"孤儿节 {section} 位于 {address}，在 `{start}' 和 `{end}' 之间。把这个范围当作 .bss 清零的代码会把它抹掉"},
	"orphan-after-end": {
		"the orphan {section} is at {address}, and `{end}' is {value}. Code that takes the memory from `{end}' on to be free will overwrite it",
		"孤儿节 {section} 位于 {address}，而 `{end}' 是 {value}。把 `{end}' 之后的内存当作空闲内存的代码会覆盖它"},
	"orphan-outside-bounds": {
		"the orphan {section} is at {address}, outside the range that `{end}' ends. Code that copies, clears or maps {family} by that symbol will miss it",
		"孤儿节 {section} 位于 {address}，在以 `{end}' 结尾的范围之外。根据这个符号来复制、清零或映射 {family} 的代码会漏掉它"},
	"pattern-misses": {
		"{section} is not in the script's {family}: it is an orphan, and ld put it at {address}",
		"{section} 不在脚本的 {family} 里：它是孤儿节，ld 把它放在了 {address}"},
	"collected-without-keep": {
		"--gc-sections dropped {section}, of {size} bytes, although the script has a place for it",
		"--gc-sections 删除了 {section}（{size} 字节），尽管脚本为它安排了位置"},
	"counter-is-offset": {
		"this assignment skips {size} bytes inside {section}: {statement}",
		"这条赋值语句在 {section} 内部跳过了 {size} 字节：{statement}"},
	"image-has-gap": {
		"objcopy -O binary would store a gap of {size} MiB: {other} ends at {end}, and {section} is loaded at {address}",
		"objcopy -O binary 会存下 {size} MiB 的空隙：{other} 结束于 {end}，而 {section} 加载在 {address}"},

	// Notes.
	"put-first": {
		"Put KEEP({pattern}) first in the script's first output section.",
		"请把 KEEP({pattern}) 放在脚本第一个输出节的最前面。"},
	"name-file-first": {
		"Sections of one name are placed in the order of their files. Name {file} first.",
		"同名的节按文件的顺序放置。请把 {file} 写在最前面。"},
	"entry-late-in-section": {
		"The linker moves only whole sections. Put `{display}' first in its source, or in a section of its own that the script places first.",
		"链接器只能整节移动。请把 `{display}' 写在源文件的最前面，或者把它放进单独的节，并让脚本最先放置那个节。"},
	"only-for-images": {
		"This matters only if objcopy -O binary makes an image of the file. A loader of ELF files reads the entry point from the header.",
		"只有用 objcopy -O binary 把文件做成映像时，这才有影响。ELF 加载器会从文件头读取入口点。"},
	"header-comes-after": {
		"The largest sections before it, in bytes: {sections}",
		"排在它前面的最大的几个节（单位为字节）：{sections}"},
	"header-after-padding": {
		"The file is padded to {offset} before its first section, to keep its pages aligned. Link with -n, or with -z max-page-size=4096.",
		"为了让页对齐，文件在第一个节之前被填充到了 {offset}。请用 -n 或 -z max-page-size=4096 链接。"},
	"header-after-build-id": {
		"The script puts the header first, but no pattern matches the build ID, so ld puts that before it. {section} then starts at the next multiple of {align}. Link with --build-id=none (for gcc, -Wl,--build-id=none), or add *(.note.gnu.build-id) to /DISCARD/.",
		"脚本把这个头放在最前面，但没有任何模式匹配构建 ID（build ID），所以 ld 把构建 ID 放在了它前面。于是 {section} 从下一个 {align} 的倍数处开始。请用 --build-id=none 链接（对 gcc 是 -Wl,--build-id=none），或者把 *(.note.gnu.build-id) 加到 /DISCARD/ 里。"},
	"header-late-in-section": {
		"The linker moves only whole sections. Put the header in a section of its own, and let the script place that first.",
		"链接器只能整节移动。请把这个头放进单独的节，并让脚本最先放置那个节。"},
	"section-not-allocated": {
		"{section} is not marked as taking memory, so it is not placed with what is loaded. Declare it as .section {section}, \"a\" (in nasm, add alloc).",
		"{section} 没有被标记为占用内存，所以不会和要加载的内容放在一起。请把它声明为 .section {section}, \"a\"（在 nasm 中加上 alloc）。"},
	"bounds-keep-nothing": {
		"The code uses `{start}' and `{end}', but a reference to the script's symbols keeps nothing that lies between them.",
		"代码用到了 `{start}' 和 `{end}'，但引用脚本里的符号并不能保住位于它们之间的内容。"},
	"constructors-lost": {
		"It lists constructors, which now cannot run.",
		"它是构造函数的列表，这些构造函数现在无法运行了。"},
	"write-keep": {
		"No relocation leads to the section, so --gc-sections takes it to be unused. If it is needed, write KEEP({pattern}).",
		"没有任何重定位指向这个节，所以 --gc-sections 认为它没有被使用。如果需要它，请写 KEEP({pattern})。"},
}
