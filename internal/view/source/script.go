package source

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/diagnosis"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/origin"
	"glasslink/internal/scene"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/tie"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// isScript tells whether a file is a linker script: by a name such as link.ld or link.ld.S, or because the
// last link read it as one.
func isScript(c *view.Context, name string) bool {
	if hasScriptName(name) {
		return true
	}
	if c.Link == nil {
		return false
	}
	isFile := func(typed string) bool { return fileNamed(c, typed) == name }
	if r := c.Link.Record; r != nil {
		if r.Script != nil && slices.ContainsFunc(r.Script.Sources, func(s record.ScriptSource) bool { return s.IsFile && isFile(s.Name) }) ||
			slices.ContainsFunc(r.Files, func(f record.File) bool {
				return f.Kind == record.ScriptFile && f.Included && path.Clean(f.Path) == name
			}) {
			return true
		}
	}
	return slices.ContainsFunc(c.Link.Diagnostics, func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(d.Places, func(p diag.Place) bool { return diagnosis.InScript(p) && isFile(p.Source) })
	})
}

func hasScriptName(name string) bool {
	name = strings.ToLower(name)
	if slices.Contains([]string{".s", ".in", ".txt"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return slices.Contains([]string{".ld", ".lds", ".ldscript", ".x"}, path.Ext(name))
}

// fileNamed turns a name that the last link used into that of the student's file, or "" for one of the system's.
func fileNamed(c *view.Context, typed string) string {
	if c.Link == nil || c.Link.Before == nil {
		return ""
	}
	if name, inHome := c.Link.Before.NameOf(vfs.Join(c.Link.Dir, typed)); inHome {
		return name
	}
	return ""
}

// scriptNow gives a script of the last link as it is now, if it is still there.
func scriptNow(c *view.Context, typed string) (view.File, bool) {
	name := fileNamed(c, typed)
	i := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == name })
	if i < 0 {
		return view.File{}, false
	}
	return c.Files[i], true
}

// EditedSince tells whether the script that a place is in has changed or gone since the last link.
func EditedSince(c *view.Context, p diag.Place) bool {
	name := fileNamed(c, p.Source)
	return name != "" && slices.Contains(c.Link.Changed, name)
}

// Link is a label that opens the editor at a place in a script of the last link. Where that cannot be
// done, it is only the label.
func Link(c *view.Context, p diag.Place, label g.Node) g.Node {
	f, found := scriptNow(c, p.Source)
	if !found || c.Static || !c.Shows(viewID) {
		return label
	}
	at := view.Selection{Kind: selection.Byte, File: f.Name, Index: offsetOf(f.Data, p)}
	return h.Button(h.Type("button"), h.Class("to-line"), view.OnClick(view.Show(viewID, at)), label)
}

// offsetOf finds a place in a file that may have been edited: in the nearest line that reads as the
// place's did, or else in the line of that number.
func offsetOf(data []byte, p diag.Place) int {
	text := bytes.TrimPrefix(data, []byte(byteOrderMark))
	start, number := len(data)-len(text), 0
	offset, nearest := len(data), -1
	for line := range bytes.Lines(text) {
		number++
		words, distance := bytes.TrimRight(line, "\r\n"), max(number-p.Line, p.Line-number)
		here := start + min(max(p.Column-1, 0), len(words))
		if p.Text != "" && string(words) == p.Text && (nearest < 0 || distance < nearest) {
			offset, nearest = here, distance
		} else if distance == 0 && nearest < 0 {
			offset = here
		}
		start += len(line)
	}
	return offset
}

// A mark is what a tool said of a line. From and To bound the word that it is about, in the editor's
// units from the start of the line. To is 0 if it is about the whole line.
type mark struct {
	scene.Mark
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`

	spot *tie.Spot // nil unless the link said it of a source
}

// marksByFile gathers what the compilers said in the last command, and what the last link said of its sources and scripts.
func marksByFile(c *view.Context) map[string][]mark {
	marks := map[string][]mark{}
	for _, m := range c.Command.Marks {
		marks[m.File] = append(marks[m.File], mark{Mark: m})
	}
	if c.Link == nil {
		return marks
	}
	addFaults(c, marks)
	hashes := map[string]origin.Hash{}
	for _, d := range slices.Concat(c.Link.Diagnostics, c.Link.Hazards) {
		// A diagnostic is marked at its first place in a script. Its others are only the circumstances.
		i := slices.IndexFunc(d.Places, diagnosis.InScript)
		if i < 0 || d.Severity == diag.Info {
			continue
		}
		p := d.Places[i]
		name := fileNamed(c, p.Source)
		if name == "" {
			continue
		}
		if hashes[name] == "" {
			data, _ := c.Link.Before.ReadFile(name) // the linker has read it
			hashes[name] = origin.HashOf(data)
		}
		said := diagnosis.Sentence(c.Lang, c.Link.Typed.NameSources(c.Link.Args, d).Message)
		said = strings.TrimSpace(strings.TrimPrefix(said, fmt.Sprintf("%s:%d:", p.Source, p.Line))) // the mark gives the line itself
		m := mark{Mark: scene.Mark{File: name, Hash: hashes[name], Line: p.Line, Severity: "warning", Message: said}}
		if d.Severity == diag.Error {
			m.Severity = "error"
		}
		before, word, _ := diagnosis.SplitLine(p)
		m.From, m.To = editorLength(before), editorLength(before+word)
		marks[name] = append(marks[name], m)
	}
	return marks
}

// editorLength measures text as JavaScript does.
func editorLength(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// selectedText gives a file's text up to the selected byte, if one of its bytes is selected.
func selectedText(c *view.Context, f view.File) (before string, ok bool) {
	s := c.Selection
	if s.Kind != selection.Byte || s.File != f.Name || s.Index < 0 {
		return "", false
	}
	return plain(f.Data[:min(s.Index, len(f.Data))]), true
}

// cursor tells the editor of the selected byte. The editor goes there when Byte changes, and so not at each edit.
func cursor(c *view.Context, f view.File) g.Node {
	before, ok := selectedText(c, f)
	if !ok {
		return nil
	}
	encoded, _ := json.Marshal(map[string]int{"byte": c.Selection.Index, "at": editorLength(before)}) // numbers cannot fail
	return g.Attr("cursor", string(encoded))
}
