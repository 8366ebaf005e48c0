package view

import (
	"bytes"
	"maps"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
)

// This file warns the student that marking ignores changes to an exercise's fixed files.

var (
	msgFixed   = lang.M("%s is not handed in. You can experiment with it, but marking uses the original.", "%s 不属于要提交的文件。你可以修改它来做试验，但评分使用的是原文件。")
	msgAltered = lang.M("You have changed %s, but marking uses the original. What you build and run here may differ from what is marked.",
		"你修改了 %s，但评分使用的是原文件。在这里构建和运行的结果可能与评分结果不同。")
	msgRestoreGiven = lang.M("Restore the original", "恢复原文件")
)

// Altered lists the fixed files that have been changed or removed.
func (c *Context) Altered() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Fixed)), func(name string) bool {
		return slices.ContainsFunc(c.Files, func(f File) bool { return f.Name == name && bytes.Equal(f.Data, c.Fixed[name]) })
	})
}

// AlteredNote warns that the named fixed files have been altered, if there are any, and offers to restore them.
func (c *Context) AlteredNote(names []string) g.Node {
	return g.If(len(names) > 0, h.Div(h.Class("notice altered"), h.P(c.T(msgAltered, display.Some(names))),
		c.Button(RestoreGivenVerb.With(OfFiles{names}), true, Once(), c.T(msgRestoreGiven))))
}

// FixedNote goes above the editor of a file. It warns of what has been altered, or else that this file is fixed.
func (c *Context) FixedNote(name string) g.Node {
	if altered := c.Altered(); len(altered) > 0 {
		return c.AlteredNote(altered)
	}
	_, fixed := c.Fixed[name]
	return g.If(fixed && !c.ReadOnly, h.Div(h.Class("notice"), h.P(c.T(msgFixed, name))))
}
