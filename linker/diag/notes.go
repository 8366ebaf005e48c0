package diag

// notes are the causes and fixes that follow a headline. docs/diagnostics.md has an entry for each.
var notes = map[Code]wording{
	// The order of libraries.
	"library-too-early": {
		"{library} defines it, in {member}, but comes before {user}. An archive is searched once, where it stands, and nothing needed `{display}' yet. Put a library after the files that use it.",
		"{library} 的成员 {member} 定义了它，但这个库排在 {user} 之前。存档文件只在它所在的位置被扫描，而那时还没有文件需要 `{display}'。请把库放在使用它的文件之后。"},
	"library-cycle": {
		"{library} defines it, but was searched before {user} was taken. {library} and {other} need each other, so no order is right: name one of them twice, or put them between --start-group and --end-group.",
		"{library} 定义了它，但取出 {user} 时这个库已经扫描过了。{library} 和 {other} 相互依赖，怎样排序都不行：请把其中一个写两次，或者把它们放在 --start-group 和 --end-group 之间。"},
	"dropped-as-needed": {
		"{library} defines it, but comes before {user}. Under --as-needed a shared library is dropped unless something before it needs it. Put a library after the files that use it.",
		"{library} 定义了它，但这个库排在 {user} 之前。在 --as-needed 下，如果前面没有文件需要某个共享库，它就会被丢弃。请把库放在使用它的文件之后。"},
	"only-needed-by-library": {
		"{library} was read only because {by} needs it. A program must itself name each library that it uses: add {word}.",
		"链接器读取 {library} 只是因为 {by} 需要它。程序用到的每个库都必须自己写明：请加上 {word}。"},

	// Libraries that are missing.
	"needs-library": {
		"`{display}' is in lib{library}. A header only declares it: add -l{library} after {user}.",
		"`{display}' 在 lib{library} 中。头文件只是声明了它：请在 {user} 之后加上 -l{library}。"},
	"needs-cxx-library": {
		"It is in the C++ library. Link with g++, which adds that library, or add -lstdc++.",
		"它在 C++ 标准库中。请用 g++ 链接（它会自动加上这个库），或者加上 -lstdc++。"},
	"no-libc": {
		"`{display}' is in the C library, and ld adds no library by itself. Link with gcc, which adds the C library and the start-up code.",
		"`{display}' 在 C 标准库中，而 ld 不会自动加入任何库。请用 gcc 链接，它会加上 C 标准库和启动代码。"},
	"libc-left-out": {
		"`{display}' is in the C library, which -nostdlib and -nodefaultlibs leave out. Drop that flag, or define it yourself.",
		"`{display}' 在 C 标准库中，而 -nostdlib 和 -nodefaultlibs 会去掉这个库。请删去该选项，或者自己定义它。"},
	"not-in-runtime": {
		"The built-in libmini.a holds little more than output and string functions, and `{display}' is not among them. Link with gcc and the system's libraries.",
		"内置的 libmini.a 基本上只有输出函数和字符串函数，其中没有 `{display}'。请用 gcc 和系统的库进行链接。"},
	"library-search": {
		"-lNAME looks for libNAME.so and libNAME.a in the folders that -L names, then in the system's. Check the spelling of {library}, add -L with its folder, or install its development package.",
		"-lNAME 先在 -L 指定的目录、再在系统目录中查找 libNAME.so 和 libNAME.a。请检查 {library} 的拼写，用 -L 加上它所在的目录，或者安装它的开发包。"},
	"library-only-shared": {
		"There is a lib{library}.so, but a static link takes only lib{library}.a. Make or install that archive, or link without -static.",
		"有 lib{library}.so，但静态链接只使用 lib{library}.a。请生成或安装这个存档文件，或者不加 -static。"},
	"library-misspelt": {
		"Did you mean -l{library}?",
		"是不是想写 -l{library}？"},
	"library-needs-folder": {
		"lib{library} is in the current folder, where -l does not look unless told to. Add -L. to the line.",
		"lib{library} 就在当前目录中，但 -l 默认不在这里查找。请在命令行中加上 -L. 选项。"},
	"library-name-only": {
		"-l takes a bare name, and adds the folder, lib and the suffix itself. In place of -l{library}, write: {words}",
		"-l 后面只写库名，目录、lib 前缀和后缀都由链接器补上。请把 -l{library} 改为：{words}"},

	// Names that are defined, but local or spelt differently.
	"defined-static": {
		"{file} defines `{display}' as static, so only that file can use it. Remove static to share it.",
		"{file} 把 `{display}' 定义为 static，所以只有该文件能使用它。要共享它，请去掉 static。"},
	"const-is-local": {
		"{file} defines `{display}' for itself alone: in C++ a global const is static unless declared extern. Define it extern const, or in a header.",
		"{file} 定义的 `{display}' 只有它自己能用：在 C++ 中，全局 const 除非声明为 extern，否则就是 static 的。请把它定义为 extern const，或者放在头文件中。"},
	"unnamed-namespace": {
		"{file} defines `{display}' in an unnamed namespace, so only that file can use it. Move it out to share it.",
		"{file} 把 `{display}' 定义在匿名命名空间中，所以只有该文件能使用它。要共享它，请把它移出来。"},
	"static-in-function": {
		"{file} has a static `{display}' inside a function. That is a local symbol, which no other file can use. Define it outside the function, without static.",
		"{file} 的某个函数内有一个 static 变量 `{display}'。它是局部符号，其他文件不能使用。请把它定义在函数之外，并去掉 static。"},
	"label-not-global": {
		"{file} has a label `{display}', but a label is local unless the assembly says .globl {symbol}.",
		"{file} 中有标号 `{display}'，但除非汇编代码写了 .globl {symbol}，标号都是局部的。"},
	"not-exported": {
		"{file} has `{display}' but does not export it: it is static, has hidden visibility, or is made local by a version script.",
		"{file} 中有 `{display}'，但没有导出：它是 static 的、可见性为 hidden，或者被版本脚本设成了局部符号。"},
	"defined-in-c": {
		"{file} defines the C name `{name}', but C++ code asks for {wanted}, the name with its parameter types mangled in. In the C++ code, declare it extern \"C\".",
		"{file} 定义的是 C 名字 `{name}'，而 C++ 代码要找的是 {wanted}，即把参数类型重整进去之后的名字。请在 C++ 代码中把它声明为 extern \"C\"。"},
	"defined-in-cxx": {
		"{file} was compiled as C++, so it defines `{display}' under the mangled name {symbol}. Define it extern \"C\" there, or compile that file as C.",
		"{file} 是按 C++ 编译的，所以它用重整后的名字 {symbol} 定义了 `{display}'。请在那里用 extern \"C\" 定义它，或者按 C 编译该文件。"},
	"other-signature": {
		"{file} defines `{display}'. In C++ the parameter types are part of the name: make the declaration and the definition agree.",
		"{file} 定义的是 `{display}'。在 C++ 中参数类型是名字的一部分：请让声明与定义保持一致。"},
	"other-scope": {
		"{file} defines `{display}'. In C++ the class or namespace is part of the name: is it missing from one of the two?",
		"{file} 定义的是 `{display}'。在 C++ 中类名和命名空间是名字的一部分：两者之一是不是漏写了它？"},
	"near-miss": {
		"{file} defines `{display}'. Is one of the two misspelt?",
		"{file} 定义了 `{display}'。两者之一是不是拼错了？"},

	// Names that are not defined at all.
	"never-defined": {
		"No input defines `{display}'; a declaration is only a promise. Add the object or library that defines it, or write the definition.",
		"没有任何输入文件定义 `{display}'；声明只是一个承诺。请加上定义它的目标文件或库，或者写出它的定义。"},
	"template-elsewhere": {
		"A template makes code only where its body can be seen and is used. Put the body in the header, or instantiate it explicitly in the file that has the body.",
		"只有在能看到模板的定义体、并且用到它的地方，编译器才会生成代码。请把定义体放在头文件中，或者在有定义体的文件中显式实例化。"},
	"static-member": {
		"No input defines `{display}'. A static data member is only declared in its class, as an extern variable is in its namespace: define it in one source file.",
		"没有任何输入文件定义 `{display}'。类中的静态数据成员和命名空间中的 extern 变量一样，都只是声明：请在一个源文件中定义它。"},
	"windows-only": {
		"`{display}' comes with Windows compilers, and Linux's C library does not have it. Use a standard function in its place, or write your own.",
		"`{display}' 是 Windows 上的编译器提供的，Linux 的 C 标准库中没有。请改用标准函数，或者自己实现。"},
	"missing-vtable": {
		"A class's vtable goes into the file that defines its first virtual function that is neither inline nor pure. Define that function, or link its file.",
		"类的虚函数表放在定义其第一个非内联、非纯虚函数的文件中。请定义该函数，或者链接它所在的文件。"},
	"no-main": {
		"The start-up code calls main, and no input defines it.",
		"启动代码要调用 main，但没有任何输入文件定义它。"},
	"no-main-cure": {
		"Add the file that holds main. To compile without linking, give gcc -c; to make a library, -shared.",
		"请加上含有 main 的文件。如果只想编译而不链接，请给 gcc 加 -c；如果要生成库，请加 -shared。"},
	"no-start": {
		"A program starts at _start, unless -e names another symbol. Without it, this one starts at whatever code comes first.",
		"除非用 -e 指定别的符号，程序都从 _start 开始执行。没有它，这个程序就会从排在最前面的代码开始执行。"},
	"main-needs-start": {
		"_start is in the start-up code, which gcc adds and ld does not. It calls main and then exit: entered directly, main has nowhere to return to.",
		"_start 在启动代码中；gcc 会自动加入启动代码，ld 不会。它先调用 main，再调用 exit；如果直接进入 main，main 就无处可返回。"},

	// Names that are defined twice.
	"two-functions": {
		"{first} and {second} both define this function, and two strong symbols may not share a name. Keep one, or make one static.",
		"{first} 和 {second} 都定义了这个函数，而两个强符号不能同名。请只保留一个，或者把其中一个改为 static。"},
	"two-variables": {
		"{first} and {second} both define this variable, and two strong symbols may not share a name. To share it, define it in one file and declare it extern in the others. To keep them apart, make one static.",
		"{first} 和 {second} 都定义了这个变量，而两个强符号不能同名。要共享它，请只在一个文件中定义，在其他文件中用 extern 声明；要各用各的，请把其中一个改为 static。"},
	"two-mains": {
		"{first} and {second} each have a main, so they are two programs. Link them one at a time.",
		"{first} 和 {second} 各有一个 main，它们是两个程序。请分别链接。"},
	"two-starts": {
		"gcc adds {first}, whose _start calls main. To use the _start of {second} instead, give gcc -nostartfiles.",
		"gcc 会加入 {first}，其中的 _start 会调用 main。要改用 {second} 的 _start，请给 gcc 加上 -nostartfiles。"},
	"linked-twice": {
		"{second} is the same object as an earlier input, {first}. Name it once.",
		"{second} 与前面的输入 {first} 是同一个目标文件。请只写一次。"},
	"variable-in-header": {
		"The header {header} defines it, so each file that includes the header has its own definition. Declare it extern there, and define it in one source file.",
		"头文件 {header} 定义了它，所以每个包含该头文件的文件都有一份定义。请在头文件中用 extern 声明，只在一个源文件中定义。"},
	"function-in-header": {
		"The header {header} defines it, so each file that includes the header has its own definition. Move the body to one source file, or make it static inline.",
		"头文件 {header} 定义了它，所以每个包含该头文件的文件都有一份定义。请把函数体移到一个源文件中，或者把它改为 static inline。"},
	"source-included": {
		"{first} and {second} both hold the code of {header}: a source file has been #included. Include a header of declarations instead.",
		"{first} 和 {second} 都含有 {header} 的代码：有一个源文件被 #include 了。请改为包含只有声明的头文件。"},
	"perhaps-header": {
		"If you wrote it only once, it is in a header that both include; include guards do not help across files. Compile with -g to see the line.",
		"如果你只写过一次，那它就在两者都包含的头文件里；头文件保护宏对不同的文件不起作用。用 -g 编译可以看到所在的行。"},
	"no-common": {
		"A global with no initialiser was once a weak (COMMON) symbol, as the textbook says. Since gcc 10 it is strong, unless compiled with -fcommon.",
		"如教材所说，没有初值的全局变量过去是弱符号（COMMON）。从 gcc 10 起它是强符号，除非用 -fcommon 编译。"},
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
	"variable-is-code": {
		"So when {file} reads `{display}' it gets machine code, and a store to it crashes. Rename one, or make one static.",
		"因此 {file} 读 `{display}' 时得到的是机器代码，写它则会崩溃。请给其中一个改名，或者改为 static。"},
	"function-is-data": {
		"So when {file} calls `{display}' it jumps into data, and crashes. Rename one, or make one static.",
		"因此 {file} 调用 `{display}' 时会跳进数据中而崩溃。请给其中一个改名，或者改为 static。"},

	// Addresses.
	"not-pie": {
		"{file} was compiled for fixed addresses, but a PIE, which gcc makes by default, is loaded anywhere. Recompile it with -fPIE, or link with -no-pie.",
		"{file} 是按固定地址编译的，而 gcc 默认生成的 PIE 可以被加载到任意地址。请用 -fPIE 重新编译它，或者用 -no-pie 链接。"},
	"not-pic": {
		"{file} was not compiled for a shared library, which is loaded anywhere and whose symbols another module may replace. Recompile it with -fPIC.",
		"{file} 不是为共享库编译的：共享库可以被加载到任意地址，它的符号还可能被其他模块替换。请用 -fPIC 重新编译它。"},
	"system-not-pic": {
		"{file} is the system's, and is built for programs only. A shared library cannot hold it: leave out -static, and link the system's shared libraries.",
		"{file} 是系统提供的，只能用于可执行程序。共享库不能包含它：请去掉 -static，改为链接系统的共享库。"},
	"loader-patches-code": {
		"The loader must patch read-only pages of {file}, so processes cannot share them. Recompile it with {flag}; in assembly, keep addresses in a writable section.",
		"加载器必须修改 {file} 的只读页面，所以这些页面不能在进程间共享。请用 {flag} 重新编译它；如果是汇编代码，请把地址放在可写的节中。"},
	"field-too-small": {
		"The field has {bits} bits, and would have to span {value} bytes.",
		"这个字段只有 {bits} 位，却需要跨越 {value} 个字节。"},
	"huge-variable": {
		"`{display}' in {file} lies in between, and takes {size} bytes. By default all code and data must fit in 2 GB: allocate it with malloc, or compile with -mcmodel=medium.",
		"{file} 中的 `{display}' 位于两者之间，占 {size} 个字节。默认情况下全部代码和数据必须放得进 2 GB：请改用 malloc 分配它，或者用 -mcmodel=medium 编译。"},
	"placed-far-away": {
		"The command line puts {section} at {address}. Choose a nearer address, or compile with -mcmodel=large.",
		"命令行把 {section} 放在了 {address}。请选择更近的地址，或者用 -mcmodel=large 编译。"},

	// Files of the wrong kind.
	"mixed-architectures": {
		"32-bit and 64-bit code cannot be mixed. Recompile {file} with {flag} to match {other}, or build and link everything with {otherFlag}.",
		"32 位和 64 位代码不能混合链接。请用 {flag} 重新编译 {file}，使它与 {other} 一致；或者全部用 {otherFlag} 编译和链接。"},
	"gcc-architecture": {
		"{file} was compiled with {flag}. Give gcc {flag} when linking too.",
		"{file} 是用 {flag} 编译的。链接时也要给 gcc 加上 {flag}。"},
	"ld-architecture": {
		"To link {file}, give ld -m {emulation}.",
		"要链接 {file}，请给 ld 加上 -m {emulation}。"},
	"made-for-system": {
		"It was compiled for {system}, and Linux uses ELF. Compile its source on x86 Linux, or with clang --target=x86_64-linux-gnu -c.",
		"它是为 {system} 编译的，而 Linux 使用 ELF 格式。请在 x86 Linux 上编译它的源文件，或者使用 clang --target=x86_64-linux-gnu -c。"},
	"made-for-processor": {
		"It was compiled for another processor. Compile its source on x86 Linux, or with clang --target=x86_64-linux-gnu -c.",
		"它是为另一种处理器编译的。请在 x86 Linux 上编译它的源文件，或者使用 clang --target=x86_64-linux-gnu -c。"},
	"unpack-first": {
		"Unpack it, and link the files that it holds.",
		"请先解压，再链接其中的文件。"},
	"compile-first": {
		"ld links objects, not sources. Compile it first, with gcc -c {file}, and link {object}.",
		"ld 链接的是目标文件，不是源文件。请先用 gcc -c {file} 编译，再链接 {object}。"},
	"source-in-archive": {
		"{library} holds the source file {member}, and ar compiles nothing. Compile it with gcc -c, and archive the object.",
		"{library} 中装的是源文件 {member}，而 ar 不会编译任何东西。请先用 gcc -c 编译，再把目标文件放入存档文件。"},
	"perhaps-source": {
		"ld links objects and libraries. If this is source code, compile it first, with gcc -c.",
		"ld 链接的是目标文件和库。如果这是源代码，请先用 gcc -c 编译它。"},

	// A fix, as it is typed to the compiler driver.
	"gcc-inputs": {
		"It links if you keep your other options and give gcc: {inputs}",
		"其他选项不变，给 gcc 这样的输入就能链接：{inputs}"},
	"gcc-flag": {
		"It links if you add {flag} to the gcc command.",
		"在 gcc 命令中加上 {flag} 就能链接。"},
}
