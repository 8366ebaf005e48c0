package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"glasslink/internal/lang"
)

const inEditor = `document.querySelector("code-editor").shadowRoot`

// clickWord clicks the second letter of a word, in the first line of the editor that holds some text.
func (b *tab) clickWord(line, word string) {
	b.t.Helper()
	at := eval[[]float64](b, `(() => {
		const line = [...`+inEditor+`.querySelectorAll(".cm-line")].find(line => line.textContent.includes(%s));
		const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT), range = document.createRange(), word = %s;
		while (texts.nextNode() && !texts.currentNode.data.includes(word));
		range.setStart(texts.currentNode, texts.currentNode.data.indexOf(word) + 1);
		const box = range.getBoundingClientRect();
		return [box.x, box.y + box.height / 2];
	})()`, line, word)
	b.act(chromedp.MouseClickXY(at[0], at[1]))
}

func TestSourceAndResultLightEachOther(t *testing.T) {
	sources := map[string]string{
		"main.c": "int sum(int *a, int n);\nint array[2] = {1, 2};\n\nint main(void)\n{\n    int total = sum(array, 2);\n    return total;\n}\n",
		"sum.c":  strings.Repeat("\n", 80) + "int sum(int *a, int n)\n{\n    return a[0] + a[n - 1];\n}\n",
	}
	for _, who := range visitors(visitor{Pack: true}, visitor{Pack: true, Lang: lang.Chinese, Dark: true}) {
		b, theme := open(t, who), map[bool]string{false: "light", true: "dark"}[who.Dark]
		b.Example("")
		b.Add(build(t, sources, "true").paths("main.c", "sum.c")...)
		b.Run("gcc -g -c main.c sum.c && ld -e main main.o")
		b.Until(inEditor + `.querySelector(".cm-lintRange-error")?.textContent === "sum"`)
		b.Snap("tie-error-" + theme)

		b.Run("ld -e main main.o sum.o")
		b.WantNoElement(".mark")
		b.View("file")
		b.clickWord("return total", "return")
		b.Want("#became", b.Say("Line 7", "第 7 行"))
		b.Keys(kb.Home + kb.ArrowUp)
		b.Until(`document.querySelectorAll("#view .code tr.selected").length === 5`)
		b.Until(`[...document.querySelectorAll("#view .code tr.selected")].every(row =>
			(box => row.contains(document.elementFromPoint(box.x + 20, box.y + box.height / 2)))(row.getBoundingClientRect()))`)
		b.Want("#became", b.Say("2 relocations", "2 个重定位条目"))
		b.Accessible("a line and its instructions")
		b.Snap("tie-line-" + theme)

		// Typing goes on where the cursor was, and the old bytes are no longer lit.
		b.Keys("/**/")
		b.Until(`document.querySelector("#became .outdated") && !document.querySelector("#view .code tr.selected")`)
		b.Want("#became", "main.o")
		b.Until(`document.querySelector("code-editor").value.includes("    /**/int total")`)

		b.View("resolve")
		b.Click("#view .data .jump", "sum")
		b.Until(`(lit => lit && lit.getBoundingClientRect().bottom <= document.querySelector("code-editor").getBoundingClientRect().bottom)(` +
			inEditor + `.querySelector(".cm-lit-word"))`)
		b.Want(`#view-source [aria-pressed="true"]`, "sum.c")
		b.Snap("tie-back-" + theme)

		// The file that the selection closed comes back with its undo history.
		b.Click("#view-source .switch button", "main.c")
		b.clickWord("int array", "array")
		b.Want("#became", "array", "main.o")
		b.CtrlZ()
		b.Until(`!document.querySelector("code-editor").value.includes("/**/")`)
	}
}
