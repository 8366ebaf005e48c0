package main

import (
	"cmp"
	"sync"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/internal/view/answer"
)

var (
	msgDiffSummary = lang.M("Say what changed between two links, and what caused it", "说明两次链接之间有什么变化，以及变化的原因")
	msgDiffUsage   = lang.M(`Usage: glasslink diff OLD NEW

Compares two links: what came, went, grew and shrank, which definitions changed hands, and which new reference,
input or flag caused it. Both the causes and the rows of sizes add up to the whole change.

OLD and NEW are records, as for glasslink why.

  --by library|member|section|input-section|symbol|template
  --top N             Show N rows of sizes, and add up the rest in one more (default 5)
  --all               Show everything, and shorten nothing
  --format text|json
  --lang en|zh

Exit status: 0 if it answered, whether or not the links differ; 2 on any failure.`, `用法：glasslink diff 旧记录 新记录

比较两次链接：什么新增了、消失了、变大了、变小了，哪些定义改由别的文件提供，以及是哪个新的引用、输入文件或选项
造成的。各个原因之和、各行大小之和，都正好等于总的变化。

“记录”的含义与 glasslink why 相同。

  --by library|member|section|input-section|symbol|template
  --top N             显示 N 行大小，其余的合计为一行（默认 5）
  --all               显示全部内容，并且不做任何省略
  --format text|json
  --lang en|zh

退出状态：只要给出了答案就为 0，无论两次链接是否相同；失败为 2。`)
)

func diffCommand(args []string) int {
	q, by := newQuestion("diff"), ask.ByLibrary
	choice(q, &by, "by", ask.Divisions)
	top := q.Uint("top", answer.DiffRows, "")
	return q.answer(args, msgDiffUsage, 2, 2, func(operands []string) (int, error) {
		var older answer.Teller
		var oldErr error
		var reading sync.WaitGroup
		reading.Go(func() { older, oldErr = q.open(operands[0]) })
		newer, newErr := q.open(operands[1])
		reading.Wait()
		if err := cmp.Or(oldErr, newErr); err != nil {
			return 0, err
		}
		if q.all {
			*top = 0
		}
		d := answer.Differ{Comparison: ask.Compare(older.Link, newer.Link), All: q.all}
		rows := d.Rows(by, int(*top))
		return 0, q.print(func() []answer.Block { return d.Diff(by, rows) }, func() any { return d.DiffJSON(q.lang, by, rows) })
	})
}
