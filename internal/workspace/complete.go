package workspace

import (
	"maps"
	"path"
	"slices"
	"strings"

	"glasslink/internal/machine/vfs"
)

// Complete extends the last word of a line as far as it is certain. If it could go on in several
// ways, it gives those too.
func (w *Workspace) Complete(line string) (completed string, choices []string) {
	start := 0
	for i := range len(line) {
		if strings.IndexByte(" \n;|&<>=(", line[i]) >= 0 && (i == 0 || line[i-1] != '\\') {
			start = i + 1
		}
	}
	before := strings.TrimRight(line[:start], " ")
	folder, prefix := path.Split(strings.ReplaceAll(line[start:], `\`, ""))
	dir := vfs.Join(w.scope.dir, "./"+folder)
	if path.IsAbs(folder) {
		dir = folder
	}
	if folder == "" && (before == "" || strings.ContainsAny(before[len(before)-1:], "\n;|&(")) {
		choices, dir = slices.Concat(slices.Collect(maps.Keys(builtins())), slices.Collect(maps.Keys(w.scope.functions)), w.packCommands()), "/usr/bin"
	} else {
		choices, _ = w.fs.List(dir)
	}
	choices = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(choices))), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	if len(choices) == 0 {
		return line, nil
	}
	common, end := []rune(choices[0]), ""
	for !strings.HasPrefix(choices[len(choices)-1], string(common)) {
		common = common[:len(common)-1]
	}
	if len(choices) == 1 {
		if _, err := w.fs.Folder(vfs.Join(dir, choices[0])); err == nil {
			end = "/"
		} else {
			end = " "
		}
		choices = nil
	}
	return line[:start] + escape(folder+string(common)) + end, choices
}

// escape makes a name one word of the shell.
func escape(name string) string {
	var word strings.Builder
	for _, r := range name {
		if strings.ContainsRune(" \t'\"\\$`*?[]{}()<>;&|#~=!", r) {
			word.WriteByte('\\')
		}
		word.WriteRune(r)
	}
	return word.String()
}

// packCommands lists the programs that the pack adds to the shell's own.
func (w *Workspace) packCommands() []string {
	names, _ := w.fs.List("/usr/bin")
	// The longer names are those behind the links, such as x86_64-linux-gnu-as.
	return slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "-") || builtins()[name] != nil })
}
