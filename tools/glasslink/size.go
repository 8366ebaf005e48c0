package main

import (
	"errors"
	"fmt"
	"os"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/internal/view/answer"
)

var (
	msgSizeSummary = lang.M("Say what makes a program as large as it is, and what would go with each part", "说明程序的大小由什么构成，以及去掉每一部分能减少多少")
	msgSizeUsage   = lang.M(`Usage: glasslink size RECORD [NAME]

Divides the output's bytes, in the file and in memory, into rows that add up to the whole. For each row it says
how much would go if the row went, and which one reference, if any, holds it in. With NAME, it divides only that.

RECORD and NAME are as for glasslink why.

  --by library|member|section|input-section|symbol|template
  --sort file|memory|goes
  --top N             Show N rows, and add up the rest in one more (default 12)
  --all               Show every row, and shorten nothing
  --format text|json
  --lang en|zh

Exit status: 0 if it answered; 1 if the link knows no such name; 2 on any other failure.`, `用法：glasslink size 记录 [名字]

把输出文件在文件中和内存中的字节分成若干行，各行之和正好等于总数。对每一行，说明去掉它能减少多少字节，
以及是不是只有一个引用使它保留下来。给出“名字”时，只划分它所指的那一部分。

“记录”和“名字”的含义与 glasslink why 相同。

  --by library|member|section|input-section|symbol|template
  --sort file|memory|goes
  --top N             显示 N 行，其余的合计为一行（默认 12）
  --all               显示每一行，并且不做任何省略
  --format text|json
  --lang en|zh

退出状态：给出了答案为 0，这次链接中没有这个名字为 1，其他失败为 2。`)
)

func sizeCommand(args []string) int {
	q, query := newQuestion("size"), ask.Query{Order: ask.InFile, WithLoss: true}
	choice(q, &query.By, "by", ask.Divisions)
	choice(q, &query.Order, "sort", ask.Orders)
	top := q.Uint("top", 12, "")
	return q.answer(args, msgSizeUsage, 1, 2, func(operands []string) (int, error) {
		t, err := q.open(operands[0])
		if err != nil {
			return 0, err
		}
		if !t.HasSizes() {
			return 0, errors.New(operands[0] + ": " + answer.Plain(q.lang, answer.NoSizes().Sentences[0]))
		}
		name := ""
		if len(operands) == 2 {
			name = operands[1]
			query.Within, _ = t.Find(name)
			if query.Within == nil {
				fmt.Fprint(os.Stderr, answer.Text(q.lang, 0, []answer.Block{answer.NotFound(name)}))
				return 1, nil
			}
		}
		if !q.all {
			query.Limit = int(*top)
		}
		sizes := t.Link.Size(query)
		return 0, q.print(func() []answer.Block { return t.Size(sizes, name) }, func() any { return t.SizeJSON(sizes) })
	})
}
