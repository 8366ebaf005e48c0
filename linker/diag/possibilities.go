package diag

// possibilities are the notes that give a cause which the files do not prove. Each says "perhaps" in both
// languages. docs/diagnostics.md has an entry for each.
var possibilities = map[Code]wording{
	// Similar names.
	"near-miss": {
		"{file} defines `{display}'. Perhaps one of the two is misspelt.",
		"{file} 定义了 `{display}'。也许两者之一拼错了。"},
	"other-signature": {
		"{file} defines `{display}'. In C++ the parameter types are part of the name. Perhaps the two are meant to be one function: if so, make the declaration and the definition agree.",
		"{file} 定义的是 `{display}'。在 C++ 中参数类型是名字的一部分。也许两者本应是同一个函数：如果是这样，请让声明与定义保持一致。"},
	"perhaps-other-kind": {
		"{file} defines `{display}', but one of the two is a variable and the other a function. Perhaps the declaration is wrong.",
		"{file} 定义了 `{display}'，但两者一个是变量，一个是函数。也许声明写错了。"},
	"perhaps-other-header": {
		"{file} defines `{display}'. Perhaps it was compiled with another version of the class {class}: if so, give both files the same header, and compile them again.",
		"{file} 定义的是 `{display}'。也许编译它时用的是类 {class} 的另一个版本：如果是这样，请让两个文件使用同一个头文件，并重新编译。"},
	"perhaps-other-template": {
		"{place} defines a template named `{name}'. Perhaps it differs from the declaration in a parameter or a template parameter, and so is another template.",
		"{place} 定义了名为 `{name}' 的模板。也许它的某个参数或模板参数与声明不同，因而是另一个模板。"},
	"other-scope": {
		"{file} defines `{display}'. In C++ the class or namespace is part of the name. Perhaps the declaration lacks it.",
		"{file} 定义的是 `{display}'。在 C++ 中类名和命名空间是名字的一部分。也许声明漏写了它。"},
	"perhaps-unqualified": {
		"{file} defines `{display}'. In C++ the class or namespace is part of the name, and no using directive adds it to a definition. Perhaps that definition should be written as {name}.",
		"{file} 定义的是 `{display}'。在 C++ 中类名和命名空间是名字的一部分，using 指令也不会把它加到定义上。也许这个定义应当写成 {name}。"},
	"perhaps-c-function": {
		"{file} defines the C name `{name}'. Perhaps that is the function you mean: if so, include its header, or declare it extern \"C\".",
		"{file} 定义了 C 名字 `{name}'。也许你要用的就是这个函数：如果是这样，请包含它的头文件，或者把它声明为 extern \"C\"。"},
	"perhaps-macro": {
		"The C library has `{display}' only as a macro, and without its header a compiler takes it for a function. Perhaps the source lacks: #include <{header}>",
		"C 标准库中的 `{display}' 只是一个宏；没有头文件时，编译器会把它当作函数。也许源文件漏写了：#include <{header}>"},
	"perhaps-keyword": {
		"`{display}' is a keyword of GNU C, but an ordinary name under -std=c99 or -std=c11. Perhaps you mean the keyword: if so, write __{symbol}__, or compile with -std=gnu11.",
		"`{display}' 是 GNU C 的关键字，但在 -std=c99 或 -std=c11 下只是普通的名字。也许你要用的是这个关键字：如果是这样，请写成 __{symbol}__，或者用 -std=gnu11 编译。"},
	"perhaps-register": {
		"Perhaps you mean the register. The GNU assembler needs %{symbol}, unless the file starts with .intel_syntax noprefix.",
		"也许你指的是寄存器。GNU 汇编器要求写成 %{symbol}，除非文件开头有 .intel_syntax noprefix。"},
	"perhaps-address-for-value": {
		"Perhaps the instruction has a label's address where its value is meant. The value is [name] for nasm, and name without $ for the GNU assembler.",
		"也许这条指令用的是标号的地址，而本意是它的值。在 nasm 中值写作 [name]，在 GNU 汇编器中写作不带 $ 的 name。"},
	"perhaps-short-address": {
		"Perhaps a 16-bit register is used for an address, as in [table+bx]: if so, use the whole register. If this is 16-bit code, give ld the address that it runs at, such as -Ttext=0x7c00 for a boot sector.",
		"也许是用 16 位寄存器来表示地址了，例如 [table+bx]：如果是这样，请改用完整的寄存器。如果这本来就是 16 位代码，请把它的运行地址告诉 ld，例如引导扇区用 -Ttext=0x7c00。"},

	// Definitions that did not reach the link.
	"perhaps-left-out": {
		"{place} defines `{name}', and {file} is not in the link. Perhaps that source file should be added to the command.",
		"{place} 定义了 `{name}'，而 {file} 没有参与链接。也许应当把这个源文件加到命令中。"},
	"perhaps-binary-left-out": {
		"{file} defines `{display}', and is not in the link. Perhaps {word} should be added to the command.",
		"{file} 定义了 `{display}'，但它没有参与链接。也许应当在命令中加上 {word}。"},
	"perhaps-other-program": {
		"{place} defines `{name}', but {file} has a main, and so is another program. Perhaps that is the definition you mean: if so, move it to a file that both programs link.",
		"{place} 定义了 `{name}'，但 {file} 有自己的 main，是另一个程序。也许你要用的就是这个定义：如果是这样，请把它移到两个程序都链接的文件中。"},
	"perhaps-class-left-out": {
		"No input defines anything of {class} that is not inline. Perhaps its whole source file, or its library, is missing from the command.",
		"除了内联的部分，没有任何输入文件定义 {class} 的任何成员。也许命令中漏掉了它的整个源文件或者它所在的库。"},
	"perhaps-destructor": {
		"No input defines the destructor. Perhaps that is the one: if it is declared virtual, write the definition of {name}.",
		"没有任何输入文件定义它的析构函数。也许缺的就是它：如果它被声明为 virtual，请写出 {name} 的定义。"},
	"perhaps-moc": {
		"{header} uses Q_OBJECT, which declares virtual functions for Qt's moc to write. Perhaps moc was not run on it, or its output is not in the link.",
		"{header} 使用了 Q_OBJECT，它声明的虚函数要由 Qt 的 moc 生成。也许没有对它运行 moc，或者 moc 的输出没有参与链接。"},
	"perhaps-conditional": {
		"{place} has a definition of `{name}', under {condition}. Perhaps that condition is false here: if so, make it true in one source file, as by defining the macro that it tests, or remove it.",
		"{place} 有 `{name}' 的定义，但它位于 {condition} 之下。也许这个条件在这里不成立：如果是这样，请让它在一个源文件中成立（例如定义它所检查的宏），或者去掉它。"},
	"perhaps-old-object": {
		"{place} defines `{name}', but {object} has no such global symbol. Perhaps it is older than its source: build it again from {file}.",
		"{place} 定义了 `{name}'，但 {object} 中没有这个全局符号。也许它比源文件旧：请用 {file} 重新生成它。"},
	"perhaps-removed": {
		"{object}, another build of {file}, defines it. Perhaps it has since been renamed or removed in {file}.",
		"{file} 的另一次编译结果 {object} 定义了它。也许后来它在 {file} 中被改名或删掉了。"},
	"perhaps-old-user": {
		"{file} does not mention this name. Perhaps {object} is older than its source: build it again from {file}.",
		"{file} 中没有出现这个名字。也许 {object} 比源文件旧：请用 {file} 重新生成它。"},
	"perhaps-old-definition": {
		"No such global definition was found in {file} or its headers. Perhaps {object} is older than they are: build it again.",
		"在 {file} 及其头文件中没有找到这个全局定义。也许 {object} 比它们旧：请重新生成它。"},
	"perhaps-not-exported": {
		"{place} defines `{name}', but {library} does not export it. Perhaps the library is older than its source, or keeps the name to itself. Build it again, with no static and with __attribute__((visibility(\"default\"))) on the declaration.",
		"{place} 定义了 `{name}'，但 {library} 没有导出它。也许这个库比源文件旧，或者把这个名字留作自用。请去掉 static，在声明上写 __attribute__((visibility(\"default\")))，然后重新构建。"},
	"perhaps-include": {
		"{place} defines `{name}' for the files that include it. Perhaps the file that uses it lacks: #include \"{header}\"",
		"{place} 定义了 `{name}'，供包含它的文件使用。也许使用它的文件漏写了：#include \"{header}\""},
	"perhaps-not-preprocessed": {
		"{place} defines `{name}' as a macro, and to the assembler a line that starts with # is a comment. Perhaps the file did not go through the preprocessor: name it {file}, and give it to gcc -c.",
		"{place} 把 `{name}' 定义为宏，而汇编器把以 # 开头的行当作注释。也许这个文件没有经过预处理：请把它命名为 {file}，并交给 gcc -c。"},
	"perhaps-unsaved": {
		"{file} defines nothing at all. Perhaps its source is empty, or was not saved before it was compiled.",
		"{file} 没有定义任何东西。也许它的源文件是空的，或者编译前没有保存。"},
	"perhaps-shared": {
		"The output is named {file}, but is linked as a program. Perhaps gcc lacks -shared, or has a -pie or -no-pie after it, which cancels it.",
		"输出文件名为 {file}，却是按可执行程序链接的。也许 gcc 命令中少了 -shared，或者其后的 -pie、-no-pie 抵消了它。"},
	"perhaps-output-name": {
		"The output is named {file}. Perhaps gcc lacks -c; or the program's name is missing after -o, so that an input was taken for it.",
		"输出文件名为 {file}。也许 gcc 命令中少了 -c；或者 -o 后面漏写了程序名，于是一个输入文件被当成了输出。"},
	"perhaps-header": {
		"Perhaps you wrote it only once, in a header that both include; include guards do not help across files. Compile with -g to see the line.",
		"也许你只写过一次，写在了两者都包含的头文件里；头文件保护宏对不同的文件不起作用。用 -g 编译可以看到所在的行。"},
	"perhaps-undefined-macro": {
		"Perhaps `{display}' is meant as a macro and is not defined, so that after a structure's brace it declares a variable. If so, define it first: #define {symbol} __attribute__((packed))",
		"也许 `{display}' 本应是一个宏，却没有定义，于是它在结构体的右花括号之后声明了一个变量。如果是这样，请先定义它：#define {symbol} __attribute__((packed))"},

	// Libraries and files.
	"perhaps-installed-library": {
		"{file} defines `{display}', and is not in the link. Perhaps that is the library you mean: if so, add {word} after the files that use it.",
		"{file} 定义了 `{display}'，但它没有参与链接。也许你要用的就是这个库：如果是这样，请在使用它的文件之后加上 {word}。"},
	"perhaps-other-version": {
		"{library} has many names that start like it, but not this one. Perhaps the code or its headers are for another version of that library.",
		"{library} 中有许多前缀相同的名字，却没有这一个。也许代码或者它用的头文件针对的是这个库的另一个版本。"},
	"perhaps-not-installed": {
		"Perhaps `{display}' is that of lib{library}, which is in none of the search folders. If so, install its development package, and add -l{library}.",
		"也许 `{display}' 属于 lib{library}，而各个搜索目录中都没有这个库。如果是这样，请安装它的开发包，并加上 -l{library}。"},
	"perhaps-newer-compiler": {
		"The name is the C++ library's, and the {library} in this link lacks it. Perhaps {file} was compiled by a newer compiler: if so, link with that one, or compile it again.",
		"这个名字属于 C++ 标准库，而这次链接用的 {library} 中没有它。也许 {file} 是用更新的编译器编译的：如果是这样，请用那个编译器链接，或者重新编译它。"},
	"library-misspelt": {
		"Perhaps you mean -l{library}.",
		"也许你想写的是 -l{library}。"},
	"perhaps-library-not-made": {
		"{file} is here, but -l takes only a library. Perhaps lib{library} has not been made yet: make it with ar rcs or gcc -shared, or give that file in place of the -l.",
		"这里有 {file}，但 -l 只接受库。也许 lib{library} 还没有生成：请用 ar rcs 或 gcc -shared 生成它，或者不用 -l，直接写这个文件。"},
	"perhaps-not-compiled": {
		"{file} is there. Perhaps it has not been compiled to {object} yet.",
		"{file} 存在。也许还没有把它编译成 {object}。"},
	"perhaps-other-path": {
		"Perhaps you mean {file}.",
		"也许你指的是 {file}。"},
	"perhaps-nasm-format": {
		"Perhaps nasm made it from {file} in a format other than ELF, as it does by default. Assemble it with: {command}",
		"也许它是 nasm 由 {file} 生成的，而格式不是 ELF（nasm 默认如此）。请这样汇编：{command}"},

	// Linker scripts.
	"perhaps-script-name": {
		"The script has `{name}'. Perhaps that is meant.",
		"脚本中有 `{name}'。也许想写的是它。"},
	"perhaps-script-left-out": {
		"The linker script {file} assigns `{symbol}', and this link does not use it. Perhaps -T {word} is missing.",
		"链接脚本 {file} 给 `{symbol}' 赋了值，而这次链接没有使用它。也许漏掉了 -T {word}。"},
}
