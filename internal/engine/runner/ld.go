package runner

import (
	"fmt"
	"io"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/view/explain"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

var msgNoStory = lang.M("ld: %s could not be written: %s", "ld：无法写入 %s：%s")

// Link is the page's ld, which speaks the given language. Its record fills the views.
func Link(language lang.Lang, l workspace.Linking) *linker.Result {
	l.Record, l.Language = true, language.Tag()
	result := linker.Link(l.Request)
	_, _ = io.WriteString(l.Stdout, result.Stdout) // as in a shell, a closed pipe does not fail the link
	_, _ = io.WriteString(l.Stderr, diagnosis.AsTyped(language, l.Typed, l.Args, result.Diagnostics))
	if result.Explain && result.Graph != nil {
		tellStory(language, l, result)
	}
	return result
}

// tellStory does what --explain asks.
func tellStory(language lang.Lang, l workspace.Linking, result *linker.Result) {
	if result.Language != "" {
		language = lang.Parse(result.Language)
	}
	if err := l.Explain(result, func() []byte { return explain.Render(language, result) }); err != nil {
		fmt.Fprintln(l.Stderr, lang.Say(language, msgNoStory, result.ExplainPath, err.Error()))
	}
}
