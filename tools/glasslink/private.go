package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/output"
	"glasslink/internal/workspace"
)

// This file keeps a command's private inputs out of what it hands out, and lists what was included.

var (
	msgWentIn     = lang.M("Included from %s: %s", "已放入 %s 的这些文件：%s")
	msgLeftOut    = lang.M("Left out: %s (%s)", "未放入：%s（%s）")
	msgMayTell    = lang.M("Warning: by their names, these may give answers away: %s. Move any that do into solution/.", "警告：从名字看，这些文件可能泄露答案：%s。如果确实如此，请把它们移到 solution/ 中。")
	msgRemembered = lang.M("Listed %s in %s, so that later commands leave out the same.", "已把 %s 记入 %s，以后的命令也不会放入这些文件。")
	msgForgotten  = lang.M("later commands will not know that %s must be left out: %s", "以后的命令将无法知道不应放入 %s：%s")
)

var soundsLikeAKey = regexp.MustCompile(`(?i)solution|answer|marks|grades|答案|题解|成绩`)

// privateIn describes t.private to the reader of an exercise's folder.
func (t *teacher) privateIn(folder string) (private homework.Private) {
	const largest = 16 << 20
	for _, name := range t.private {
		// Only a regular file is read here: a pipe can be read only once, and the command needs it later.
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
			data, _ := os.ReadFile(name) // the code that uses the file reports any failure
			private.Contents = append(private.Contents, data)
		}
		if inner, err := filepath.Rel(realPath(folder), realPath(name)); err == nil && inner != "." && filepath.IsLocal(inner) {
			private.Names = append(private.Names, filepath.ToSlash(inner))
		}
	}
	return private
}

func realPath(name string) string {
	name, _ = filepath.Abs(name)
	if real, err := filepath.EvalSymlinks(name); err == nil {
		return real
	}
	return name
}

// readToHandOut is readExercise for a command that passes the exercise on.
func (t *teacher) readToHandOut(name string) (*homework.Exercise, error) {
	x, err := t.readExercise(name)
	if err != nil {
		return nil, err
	}
	if t.folder != "" {
		t.inputs = append(t.inputs, namesIn(t.folder, x.Handout())...)
		for _, left := range t.selection.LeftOut() {
			if left.Given() {
				t.inputs = append(t.inputs, filepath.Join(t.folder, left.Name))
			}
		}
	}
	return x, t.selection.Exposed()
}

func namesIn(dir string, files map[string][]byte) (names []string) {
	for name := range files {
		names = append(names, filepath.Join(dir, name))
	}
	return names
}

// rememberPrivate records, in the exercise's folder, the files that only this command's arguments showed
// to be private. A later export, a bundle and the page then leave out the roster and the secret too.
func (t *teacher) rememberPrivate() {
	name := filepath.Join(t.folder, homework.PrivateList)
	old, err := os.ReadFile(name)
	if t.folder == "" || err != nil && !os.IsNotExist(err) {
		return
	}
	lines := slices.Collect(strings.Lines(homework.Text(old)))
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	var added []string
	for _, left := range t.selection.LeftOut() {
		if left.Given() && !slices.Contains(lines, left.Name) {
			added = append(added, left.Name)
		}
	}
	if added == nil {
		return
	}
	list := output.File{Name: name, Data: []byte(strings.Join(append(lines, added...), "\n") + "\n")}
	options := output.Options{Lang: t.lang, Force: true}
	if err := options.Write(list); err != nil {
		t.say(homework.Say(msgForgotten, strings.Join(added, ", "), err))
	} else {
		fmt.Fprintln(os.Stderr, lang.Say(t.lang, msgRemembered, strings.Join(added, ", "), name))
	}
}

func (t *teacher) listContents(id string, files []workspace.File) {
	leftOut := slices.DeleteFunc(t.selection.LeftOut(), func(left homework.LeftOut) bool { // an autograder includes the secret, so it is not listed as left out
		return left.Name == homework.SecretName && slices.ContainsFunc(files, func(f workspace.File) bool { return f.Name == "exercise/"+homework.SecretName })
	})
	listContents(t.lang, id, files, leftOut)
}

// listContents prints on standard error, since scripts read the one line on standard output.
func listContents(l lang.Lang, id string, files []workspace.File, leftOut []homework.LeftOut) {
	var names []string
	for _, f := range files {
		if strings.HasPrefix(f.Name, "pack/") && id != "pack" { // hundreds of blobs, named by their digests
			f.Name = "pack/"
		}
		names = append(names, strings.TrimPrefix(f.Name, id+"/"))
	}
	fmt.Fprintln(os.Stderr, lang.Say(l, msgWentIn, id, strings.Join(slices.Compact(names), ", ")))
	if telling := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == homework.AnswersName || !soundsLikeAKey.MatchString(name) }); len(telling) > 0 && !slices.Contains(names, "run_autograder") {
		fmt.Fprintln(os.Stderr, lang.Say(l, msgMayTell, strings.Join(telling, ", ")))
	}
	var reasons []string
	byReason := map[string][]string{}
	for _, left := range leftOut {
		why := left.Why.In(l)
		if byReason[why] == nil {
			reasons = append(reasons, why)
		}
		byReason[why] = append(byReason[why], left.Name)
	}
	for _, why := range reasons {
		fmt.Fprintln(os.Stderr, lang.Say(l, msgLeftOut, strings.Join(byReason[why], ", "), why))
	}
}
