package diag

// notes are the causes and fixes that follow a headline. docs/diagnostics.md has an entry for each.
var notes = map[Code]wording{
	// Names that are defined twice.
	"two-functions": {
		"{first} and {second} both define this function, and two strong symbols may not share a name. Keep one, or make one static.",
		"{first} 和 {second} 都定义了这个函数，而两个强符号不能同名。请只保留一个，或者把其中一个改为 static。"},
	"two-members": {
		"{first} and {second} both define this function, and two strong symbols may not share a name. Keep one.",
		"{first} 和 {second} 都定义了这个函数，而两个强符号不能同名。请只保留一个。"},
	"two-variables": {
		"{first} and {second} both define this variable, and two strong symbols may not share a name. To share it, define it in one file and declare it extern in the others. To keep them apart, make one static.",
		"{first} 和 {second} 都定义了这个变量，而两个强符号不能同名。要共享它，请只在一个文件中定义，在其他文件中用 extern 声明；要各用各的，请把其中一个改为 static。"},
	"two-labels": {
		"{first} and {second} both define it, and two strong symbols may not share a name. Keep one, or take the name out of the assembly's {directive} line.",
		"{first} 和 {second} 都定义了它，而两个强符号不能同名。请只保留一个，或者把它从汇编代码的 {directive} 行中去掉。"},
	"two-mains": {
		"{first} and {second} each have a main, so they are two programs. Link them one at a time.",
		"{first} 和 {second} 各有一个 main，它们是两个程序。请分别链接。"},
	"two-starts": {
		"gcc adds start-up code, whose _start calls main, and {second} has a _start of its own. Give gcc -nostartfiles to use that one, or rename it to main.",
		"gcc 会加入启动代码，其中的 _start 会调用 main，而 {second} 有自己的 _start。要使用后者，请给 gcc 加上 -nostartfiles；或者把它改名为 main。"},
	"linked-twice": {
		"{second} is the same object as an earlier input, {first}. Name it once.",
		"{second} 与前面的输入 {first} 是同一个目标文件。请只写一次。"},
	"whole-archive-left-on": {
		"--whole-archive holds for every archive after it, and so has taken all of the libraries that gcc adds after yours. Put -Wl,--no-whole-archive after your archives.",
		"--whole-archive 对其后的每个存档文件都有效，所以 gcc 在你的库之后加上的库也被整个取出了。请在你的存档文件之后加上 -Wl,--no-whole-archive。"},
	"whole-archive-twice": {
		"{library} is named more than once, and --whole-archive takes its members again. Name it once.",
		"{library} 出现了不止一次，而 --whole-archive 会再次取出它的全部成员。请只写一次。"},
	"one-source-twice": {
		"{first} and {second} were both compiled from a file named {file}. If that is one file, link only one of them.",
		"{first} 和 {second} 都是由名为 {file} 的文件编译而来的。如果是同一个文件，请只链接其中一个。"},
	"variable-in-header": {
		"The header {header} defines it, so each file that includes the header has its own definition. Declare it extern there, and define it in one source file.",
		"头文件 {header} 定义了它，所以每个包含该头文件的文件都有一份定义。请在头文件中用 extern 声明，只在一个源文件中定义。"},
	"function-in-header": {
		"The header {header} defines it, so each file that includes the header has its own definition. Move the body to one source file, or make it static inline.",
		"头文件 {header} 定义了它，所以每个包含该头文件的文件都有一份定义。请把函数体移到一个源文件中，或者把它改为 static inline。"},
	"cxx-in-header": {
		"The header {header} defines it, so each file that includes the header has its own definition. Move the definition to one source file, or mark it inline.",
		"头文件 {header} 定义了它，所以每个包含该头文件的文件都有一份定义。请把定义移到一个源文件中，或者给它加上 inline。"},
	"specialisation-is-function": {
		"A full specialisation is an ordinary function, and no longer a template.",
		"全特化是普通函数，不再是模板。"},
	"extern-in-header": {
		"If you move it, leave an extern declaration in the header. An inline variable needs C++17.",
		"如果移走它，请在头文件中留下 extern 声明。inline 变量需要 C++17。"},
	"source-included": {
		"{first} and {second} both hold the code of {header}: a source file has been included in another. Either include only its declarations, or do not link it by itself as well.",
		"{first} 和 {second} 都含有 {header} 的代码：这个源文件被包含进了另一个文件。请改为只包含它的声明，或者不再单独链接它。"},
	"no-common": {
		"A global with no initialiser was once a weak (COMMON) symbol, as CS:APP says. Since gcc 10 it is strong, unless compiled with -fcommon.",
		"如 CS:APP 所说，没有初值的全局变量过去是弱符号（COMMON）。从 gcc 10 起它是强符号，除非用 -fcommon 编译。"},
	"member-taken-whole": {
		"{member} was taken for `{display}', and a member brings all of its definitions.",
		"{member} 是为了 `{display}' 而被取出的，而一个成员会带来它的全部定义。"},

	// Definitions that disagree.
	"overwrites-neighbour": {
		"When {file} stores its {size} bytes in `{display}', the last {extra} overwrite what follows it: {neighbours}, at {address}.",
		"当 {file} 向 `{display}' 写入 {size} 个字节时，最后 {extra} 个字节会覆盖它后面的内容：位于 {address} 的 {neighbours}。"},
	"overwrites-padding": {
		"When {file} stores its {size} bytes in `{display}', the last {extra} land past its end. No variable lies there in this link, but one may in the next.",
		"当 {file} 向 `{display}' 写入 {size} 个字节时，最后 {extra} 个字节会越过它的末尾。这次链接中那里没有变量，但下一次就可能有。"},
	"declare-once": {
		"The linker matches names, not types. Declare `{display}' extern in one header that both files include, and the compiler will check it; or make one static.",
		"链接器只比较名字，不比较类型。请在两个文件都包含的头文件中用 extern 声明 `{display}'，让编译器来检查；或者把其中一个改为 static。"},
	"declare-thread-local": {
		"Declare it _Thread_local in both or in neither, best in one header that both include.",
		"请在两处都声明 _Thread_local，或者都不声明；最好写在两者都包含的头文件中。"},
	"errno-needs-header": {
		"A program may not declare errno for itself. In place of extern int errno, write: #include <errno.h>",
		"程序不能自己声明 errno。请把 extern int errno 改为：#include <errno.h>"},
	"two-classes": {
		"The two files have different classes named {class}, which breaks the One Definition Rule: both will use one class's tables. Rename one, or put it in an unnamed namespace. If they are meant to be one class, compile both with the same header and flags.",
		"两个文件各有一个名为 {class} 的类，而且内容不同，这违反了单一定义规则（ODR）：两者会共用其中一个类的表。请给其中一个改名，或者把它放进匿名命名空间。如果它们本应是同一个类，请用相同的头文件和选项编译两者。"},
	"variable-is-code": {
		"So when {file} reads `{display}' it gets machine code, and a store to it crashes. Rename one, or make one static.",
		"因此 {file} 读 `{display}' 时得到的是机器代码，写它则会崩溃。请给其中一个改名，或者改为 static。"},
	"function-is-data": {
		"So when {file} calls `{display}' it jumps into data, and crashes. Rename one, or make one static.",
		"因此 {file} 调用 `{display}' 时会跳进数据中而崩溃。请给其中一个改名，或者改为 static。"},

	// Addresses.
	"not-pie": {
		"{file} was compiled for fixed addresses, but a PIE, which gcc makes by default, is loaded anywhere. Either recompile with -fPIE, or link with -no-pie.",
		"{file} 是按固定地址编译的，而 gcc 默认生成的 PIE 可以被加载到任意地址。请用 -fPIE 重新编译它（recompile with -fPIE），或者用 -no-pie 链接。"},
	"not-pic": {
		"{file} was not compiled for a shared library, which is loaded anywhere and whose symbols another module may replace: recompile with -fPIC.",
		"{file} 不是为共享库编译的：共享库可以被加载到任意地址，它的符号还可能被其他模块替换。请用 -fPIC 重新编译它（recompile with -fPIC）。"},
	"system-not-pic": {
		"{file} is the system's, and is built for programs only. A shared library cannot hold it: leave out -static, and link the system's shared libraries.",
		"{file} 是系统提供的，只能用于可执行程序。共享库不能包含它：请去掉 -static，改为链接系统的共享库。"},
	"loader-patches-code": {
		"The loader must patch read-only pages of {file}, so processes cannot share them. Recompile it with {flag}; in assembly, keep addresses in a writable section.",
		"加载器必须修改 {file} 的只读页面，所以这些页面不能在进程间共享。请用 {flag} 重新编译它；如果是汇编代码，请把地址放在可写的节中。"},
	"made-read-only": {
		"{section} is writable in {file}, but the linker script puts it in a read-only output section. It holds an address that the loader must fill in, so put it with the writable data.",
		"{section} 在 {file} 中是可写的，但链接脚本把它放进了只读的输出节。它含有需要加载器填写的地址，所以请把它和可写的数据放在一起。"},
	"field-too-small": {
		"The field has {bits} bits, and would have to span {value} bytes.",
		"这个字段只有 {bits} 位，却需要跨越 {value} 个字节。"},
	"huge-variable": {
		"`{display}' in {file} lies in between, and takes {size} bytes. By default all code and data must fit in 2 GB: allocate it with malloc, or compile with -mcmodel=medium.",
		"{file} 中的 `{display}' 位于两者之间，占 {size} 个字节。默认情况下全部代码和数据必须放得进 2 GB：请改用 malloc 分配它，或者用 -mcmodel=medium 编译。"},
	"placed-far-away": {
		"The command line puts {section} at {address}. Choose a nearer address, or compile with -mcmodel=large.",
		"命令行把 {section} 放在了 {address}。请选择更近的地址，或者用 -mcmodel=large 编译。"},

	// Addresses in assembly.
	"assembly-needs-plt": {
		"{file} jumps straight to `{name}', whose address only the loader will know. Go through the PLT, by writing the operand as: {operand}",
		"{file} 直接跳转到 `{name}'，而它的地址只有动态链接器才知道。请通过 PLT 调用，把操作数写成：{operand}"},
	"assembly-needs-got": {
		"{file} uses the address of `{name}', which the loader may find in another module. Load the address from the GOT into a free register, and use that: {instruction}",
		"{file} 使用了 `{name}' 的地址，而动态链接器可能在别的模块中找到它。请先从 GOT 把地址取到一个空闲的寄存器中再使用：{instruction}"},
	"assembly-needs-relative": {
		"{file} uses the absolute address of `{name}', but this code can be loaded anywhere. Work the address out from the instruction pointer into a free register, and load or index through that: {instruction}",
		"{file} 使用了 `{name}' 的绝对地址，而这段代码可能被加载到任意位置。请先根据指令指针把地址算到一个空闲的寄存器中，再通过它读写或变址：{instruction}"},
	"default-rel": {
		"The line default rel makes each plain [name] relative. It does not help an address that is an immediate, or that has an index.",
		"写上 default rel 之后，每个单独的 [name] 都是相对寻址。但它对用作立即数的地址和带变址的地址不起作用。"},
	"inline-assembly": {
		"The inline assembly in {file} names `{display}' by its absolute address, which no compiler's flag changes. Pass it as an operand, \"m\"({symbol}), and let the compiler write the address.",
		"{file} 中的内联汇编用绝对地址引用了 `{display}'，任何编译选项都改变不了这一点。请把它作为操作数 \"m\"({symbol}) 传入，让编译器来写地址。"},
	"unnamed-label": {
		"The object has no name for that address, {place}. Write your own operand in place of LABEL.",
		"目标文件没有给这个地址（{place}）保留名字。请用你原来的操作数代替 LABEL。"},
	"assembly-address-in-data": {
		"{file} keeps an address in data, and the loader can patch only a whole pointer in a writable section. Put it in .data, as: {directive}",
		"{file} 在数据中存放了一个地址，而动态链接器只能修改可写节中的完整指针。请把它放到 .data 中，写成：{directive}"},
	"assembly-fixed-addresses": {
		"{file} holds absolute addresses, which the loader must patch in its read-only pages. i386 has no addressing relative to the instruction pointer, so position-independent assembly must reach data and calls through the GOT and the PLT.",
		"{file} 中有绝对地址，动态链接器必须修改它的只读页面。i386 没有相对于指令指针的寻址方式，所以位置无关的汇编代码必须通过 GOT 和 PLT 访问数据、调用函数。"},
	"or-no-pie": {
		"Or leave the assembly as it is, and link with -no-pie.",
		"也可以不改汇编代码，改用 -no-pie 链接。"},
	"add-stack-note": {
		"Add this line at the end of its source: {directive}",
		"请在它的源文件末尾加上这一行：{directive}"},

	// Files that are not found.
	"library-search": {
		"-lNAME looks for libNAME.so and libNAME.a in the folders that -L names, then in the system's. Check the name {library}, add -L with its folder, or install its development package.",
		"-lNAME 先在 -L 指定的目录、再在系统目录中查找 libNAME.so 和 libNAME.a。请核对 {library} 这个名字，用 -L 加上它所在的目录，或者安装它的开发包。"},
	"folder-is-empty": {
		"-L names {folder}, which is not a folder or holds no file.",
		"-L 指定的 {folder} 不是目录，或者其中没有文件。"},
	"library-only-shared": {
		"There is a lib{library}.so, but a static link takes only lib{library}.a. Make or install that archive, or link this library without -static or -Bstatic.",
		"有 lib{library}.so，但静态链接只使用 lib{library}.a。请生成或安装这个存档文件，或者链接这个库时不加 -static 和 -Bstatic。"},
	"static-left-on": {
		"-Bstatic holds for every -l after it, and gcc adds its own libraries after yours. Its libgcc_s is only a shared library. Put -Wl,-Bdynamic after the libraries that are to be static.",
		"-Bstatic 对其后的每个 -l 都有效，而 gcc 会在你的库之后加上它自己的库，其中 libgcc_s 只有共享库版本。请在要静态链接的库之后加上 -Wl,-Bdynamic。"},
	"library-needs-folder": {
		"lib{library} is in the current folder, where -l does not look unless told to. Add -L. to the line.",
		"lib{library} 就在当前目录中，但 -l 默认不在这里查找。请在命令行中加上 -L. 选项。"},
	"library-in-other-folder": {
		"The library is {file}, in a folder where -l does not look unless told to. Add {word} to the line.",
		"这个库是 {file}，但 -l 默认不在那个目录中查找。请在命令行中加上 {word}。"},
	"library-name-only": {
		"-l takes a bare name, and adds the folder, lib and the suffix itself. In place of -l{library}, write: {words}",
		"-l 后面只写库名，目录、lib 前缀和后缀都由链接器补上。请把 -l{library} 改为：{words}"},
	"library-only-versioned": {
		"{file} is there, but -l{library} looks for lib{library}.so, with no version after it. That is usually a symbolic link, and it is missing. Make it with: {command}",
		"{file} 存在，但 -l{library} 查找的是不带版本号的 lib{library}.so。它通常是一个符号链接，而这里没有。可以这样创建：{command}"},
	"library-without-development-files": {
		"{file} is installed, for programs to run with, but -l{library} looks for lib{library}.so, with no version after it. That symbolic link comes with the library's development package (-dev or -devel): install it.",
		"{file} 已经安装，可供程序运行时使用，但 -l{library} 查找的是不带版本号的 lib{library}.so。这个符号链接由该库的开发包（-dev 或 -devel）提供：请安装它。"},
	"library-link-broken": {
		"{file} is a broken symbolic link: it points to {target}, which leads to no file. A link's target is read from the link's own folder. Make it again, with ln -sf.",
		"{file} 是一个失效的符号链接：它指向 {target}，而那里没有文件。符号链接的目标是相对于链接自身所在的目录来解释的。请用 ln -sf 重新创建它。"},
	"library-without-prefix": {
		"{file} is there, but -l finds only files whose names start with lib. Rename it to {name}, or give its path in place of the -l.",
		"{file} 存在，但 -l 只查找名字以 lib 开头的文件。请把它改名为 {name}，或者不用 -l，直接写它的路径。"},
	"library-other-case": {
		"The library is {file}, and on Linux upper and lower case differ in a file's name. Write -l{library}.",
		"这个库是 {file}，而 Linux 的文件名区分大小写。请写成 -l{library}。"},
	"library-for-other-system": {
		"{file} is named as a library of Windows or macOS, and -l looks only for .so and .a files. Get or build the library for Linux.",
		"{file} 是 Windows 或 macOS 上的库文件名，而 -l 只查找 .so 和 .a 文件。请获取或构建这个库的 Linux 版本。"},
	"library-other-architecture": {
		"{file} is there, but is for another processor. Build or install the library for {flag}, or link for the processor that it has.",
		"{file} 存在，但它是为另一种处理器构建的。请构建或安装对应 {flag} 的库，或者按它的处理器来链接。"},
	"start-files-absent": {
		"{file} is part of the C library's start-up code, which is not installed for this processor. On Debian and Ubuntu it comes with the package {package}.",
		"{file} 属于 C 标准库的启动代码，而这里没有安装对应这种处理器的版本。在 Debian 和 Ubuntu 上，它由软件包 {package} 提供。"},

	// Files of the wrong kind.
	"mixed-architectures": {
		"32-bit and 64-bit code cannot be mixed. Recompile {file} with {flag} to match {other}, or build and link everything with {otherFlag}.",
		"32 位和 64 位代码不能混合链接。请用 {flag} 重新编译 {file}，使它与 {other} 一致；或者全部用 {otherFlag} 编译和链接。"},
	"assembled-for-other": {
		"{file} was assembled as {bits}-bit code. If it is written for {wanted} bits, assemble it with {command}.",
		"{file} 是按 {bits} 位代码汇编的。如果它是为 {wanted} 位写的，请用 {command} 汇编。"},
	"build-all-alike": {
		"Otherwise build {other} for the same processor, and give gcc {flag} to compile and to link.",
		"否则请为同一种处理器构建 {other}，并在编译和链接时都给 gcc 加上 {flag}。"},
	"gcc-architecture": {
		"{file} is code for {flag}. Give gcc {flag} when linking too.",
		"{file} 是 {flag} 的代码。链接时也要给 gcc 加上 {flag}。"},
	"ld-architecture": {
		"To link {file}, give ld -m {emulation}.",
		"要链接 {file}，请给 ld 加上 -m {emulation}。"},
	"made-for-system": {
		"It was compiled for {system}, and Linux uses ELF. Compile its source on x86 Linux, or with clang --target=x86_64-linux-gnu -c.",
		"它是为 {system} 编译的，而 Linux 使用 ELF 格式。请在 x86 Linux 上编译它的源文件，或者使用 clang --target=x86_64-linux-gnu -c。"},
	"assembled-for-system": {
		"It is an object for {system}, and Linux uses ELF. Assemble it with: {command}",
		"它是 {system} 的目标文件，而 Linux 使用 ELF 格式。请这样汇编：{command}"},
	"made-for-processor": {
		"It was compiled for another processor. Compile its source on x86 Linux, or with clang --target=x86_64-linux-gnu -c.",
		"它是为另一种处理器编译的。请在 x86 Linux 上编译它的源文件，或者使用 clang --target=x86_64-linux-gnu -c。"},
	"unpack-first": {
		"Unpack it, and link the files that it holds.",
		"请先解压，再链接其中的文件。"},
	"lfs-pointer": {
		"{file} is a pointer of Git LFS, and not the file that it stands for. Fetch that with: git lfs pull",
		"{file} 是 Git LFS 的指针文件，不是它所代表的文件。请这样获取真正的文件：git lfs pull"},
	"link-copied-as-text": {
		"{file} holds only the name {target}: it is a symbolic link that was copied as text. Make it again with: {command}",
		"{file} 的内容只有 {target} 这个名字：它本是符号链接，却被当作文本复制了。可以这样重新创建：{command}"},
	"compile-first": {
		"ld links objects, not sources. Compile it first, with gcc -c {file}, and link {object}.",
		"ld 链接的是目标文件，不是源文件。请先用 gcc -c {file} 编译，再链接 {object}。"},
	"assemble-first": {
		"ld links objects, and gcc does not read nasm's sources. Assemble it first, with {command}, and link {object}.",
		"ld 链接的是目标文件，gcc 也不认识 nasm 的源文件。请先用 {command} 汇编，再链接 {object}。"},
	"source-in-archive": {
		"{library} holds the source file {member}, and ar compiles nothing. Compile it with gcc -c, and archive the object.",
		"{library} 中装的是源文件 {member}，而 ar 不会编译任何东西。请先用 gcc -c 编译，再把目标文件放入存档文件。"},
	"perhaps-source": {
		"ld links objects and libraries. If this is source code, compile it first, with gcc -c.",
		"ld 链接的是目标文件和库。如果这是源代码，请先用 gcc -c 编译它。"},
	"wl-given-to-ld": {
		"-Wl, is how gcc is told to pass words to the linker. Give ld the words themselves: {words}",
		"-Wl, 是让 gcc 把参数转交给链接器的写法。直接使用 ld 时请写参数本身：{words}"},
	"flag-of-macos": {
		"It is a flag of macOS's linker. The nearest on Linux is {flag}.",
		"这是 macOS 链接器的选项。Linux 上与它最接近的是 {flag}。"},
	"flag-of-gcc": {
		"It is a flag of gcc, and not of the linker. Link with gcc, or leave it out.",
		"这是 gcc 的选项，不是链接器的。请用 gcc 链接，或者去掉它。"},

	// A fix, as it is typed to the compiler driver.
	"gcc-inputs": {
		"It links if you keep your other options and give {driver}: {inputs}",
		"其他选项不变，给 {driver} 这样的输入就能链接：{inputs}"},
	"gcc-order": {
		"It links with the inputs in this order, each source by the path that you gave it: {inputs}",
		"按这个顺序给出输入就能链接（各个源文件仍用你原来写的路径）：{inputs}"},
	"gcc-flag": {
		"It links if you add {flag} to the gcc command.",
		"在 gcc 命令中加上 {flag} 就能链接。"},
}
