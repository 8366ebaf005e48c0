package main

import (
	"fmt"
	"os"

	"glasslink/internal/lang"
)

var (
	msgWhySummary = lang.M("Say why a symbol, section, member or library is in a program, or is not", "说明某个符号、节、成员或库为什么在（或不在）程序中")
	msgWhyUsage   = lang.M(`Usage: glasslink why RECORD NAME

Gives the shortest chain of references from the entry point or another root to NAME, and the undefined names
for which its member was pulled. If NAME is not in the output, it says why not.

RECORD is what a link saved under GLASSLINK_EXPLAIN=FILE.record, or FILE.json.
NAME is a symbol, a section, a member or a library: printf, .text.main, printf.o, libm.a, -lm. It may be
demangled, a part of a name, or a glob such as 'std::vector*'. FILE:NAME looks only in one file.

  --all               Answer for every match, and shorten nothing
  --format text|json
  --lang en|zh

Exit status: 0 if NAME was found, present or not; 1 if the link knows no such name; 2 on any other failure.`, `用法：glasslink why 记录 名字

给出从入口点或其他根到“名字”的最短引用链，以及它所在的成员是因为哪些未定义的名字而被取出的。
如果“名字”不在输出文件中，就说明原因。

“记录”是链接时由 GLASSLINK_EXPLAIN=文件.record（或 文件.json）保存下来的。
“名字”可以是符号、节、成员或库：printf、.text.main、printf.o、libm.a、-lm。可以写还原后的 C++ 名字、
名字的一部分，或 'std::vector*' 这样的通配模式。写成“文件:名字”则只在一个文件中查找。

  --all               回答每一个匹配项，并且不做任何省略
  --format text|json
  --lang en|zh

退出状态：找到了名字（不论是否在输出中）为 0，这次链接中没有这个名字为 1，其他失败为 2。`)
)

func whyCommand(args []string) int {
	q := newQuestion("why")
	return q.answer(args, msgWhyUsage, 2, 2, func(operands []string) (status int, err error) {
		t, err := q.open(operands[0])
		if err != nil {
			return 0, err
		}
		found, isWhole := t.Find(operands[1])
		if len(found) == 0 {
			status = 1
		}
		if q.format == "json" {
			return status, t.WriteWhyJSON(os.Stdout, q.lang, found, isWhole)
		}
		_, err = fmt.Print(q.text(t.WhyNamed(operands[1], found, isWhole)))
		for i := 1; q.all && i < len(found) && err == nil; i++ {
			_, err = fmt.Print("\n---\n\n", q.text(t.Why(t.Link.Why(found[i]))))
		}
		return status, err
	})
}
