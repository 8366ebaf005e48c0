package exercise

import (
	"path"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	classes "glasslink/internal/homework/class"
	"glasslink/internal/homework/roster"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// This file sorts what the teacher adds into the secret, the roster, the originals and the students' work.

var (
	msgNotRead    = lang.M("the page could not read it, or had no room for it", "页面无法读取它，或已没有空间容纳它")
	msgWorkbook   = lang.M("%s is a workbook: for the page, save it as “CSV UTF-8”", "%s 是工作簿：在页面中使用时，请另存为“CSV UTF-8”")
	msgIsExercise = lang.M("%s is a teacher's exercise, so its folder was not marked. To mark by that copy, add it under “Answer”.",
		"%s 是教师的练习，所以没有给它所在的文件夹评分。若要按这份副本评分，请在“作答”下添加它。")
	msgTookSecret = lang.M("The secret is now that in %s.", "现在使用 %s 中的密钥。")
	msgNotRoster  = lang.M("Not taken for the roster: %s. To use a table as the roster, add it by itself.", "没有当作学生名单：%s。若要把某个表格用作名单，请单独添加它。")
	msgReplaced   = lang.M("Now marked in place of earlier work of the same name: %s. To mark both, rename one and add them again.",
		"已取代先前添加的同名作业：%s。若两份都要评分，请给其中一份改名后重新添加。")
)

// take adds some files to what is known of the class. refused names those that the browser did not hand over.
func (c *class) take(files []view.File, refused []string) {
	c.remarks = nil
	c.additions++
	files = c.takeRoster(c.takeTeachers(slices.Clone(files)))
	var collected []classes.File
	for _, f := range files {
		collected = append(collected, classes.InMemory(f.Name, f.Data))
	}
	for _, name := range refused {
		collected = append(collected, classes.File{Path: name, Fault: homework.Say(msgNotRead)})
	}
	var work []classes.Operand
	var replaced []string
	for _, o := range classes.Operands(collected) {
		if stem, _, _ := strings.Cut(strings.ToLower(o.Name), "."); stem == classes.OriginalsName {
			c.originals = &o
			continue
		}
		if c.dropWork(o.Name) {
			replaced = append(replaced, o.Name)
		}
		work = append(work, o)
	}
	if replaced != nil {
		c.remark(msgReplaced, display.Some(replaced))
	}
	c.work = append(c.work, work...)
	slices.SortStableFunc(c.work, func(a, b classes.Operand) int { return strings.Compare(a.Name, b.Name) })
}

func (c *class) remark(m lang.Message, args ...any) {
	c.remarks = append(c.remarks, homework.Say(m, args...))
}

// dropWork forgets the work that was added under a name, and tells whether there was any.
func (c *class) dropWork(name string) bool {
	before := len(c.work)
	c.work = slices.DeleteFunc(c.work, func(o classes.Operand) bool { return o.Name == name })
	return len(c.work) < before
}

// takeTeachers takes the secret from among the added files, and returns those that are not in the teacher's
// own exercise folder. It never replaces the open exercise, since a student can make any folder look like
// the teacher's.
func (c *class) takeTeachers(files []view.File) []view.File {
	var folders []string
	for _, f := range files {
		if folder, name := path.Split(f.Name); name == homework.ManifestName && isTeachers(folder, files) {
			folders = append(folders, folder)
			c.remark(msgIsExercise, f.Name)
		}
	}
	return slices.DeleteFunc(files, func(f view.File) bool {
		folder, name := path.Split(f.Name)
		isSecret := name == homework.SecretName && (folder == "" || slices.Contains(folders, folder))
		if isSecret {
			c.secret = strings.TrimSpace(homework.Text(f.Data))
			c.remark(msgTookSecret, f.Name)
		}
		return isSecret || slices.ContainsFunc(folders, func(own string) bool { return strings.HasPrefix(f.Name, own) })
	})
}

// isTeachers tells an exercise's own folder, added as a whole, from a handout that a student has returned.
func isTeachers(folder string, files []view.File) bool {
	holds := func(prefix string) bool {
		return slices.ContainsFunc(files, func(f view.File) bool { return strings.HasPrefix(f.Name, folder+prefix) })
	}
	return strings.Count(folder, "/") == 1 && (holds(homework.SecretName) || holds(homework.SolutionName+"/")) &&
		!holds(homework.AnswersName) && !holds(homework.AssignmentName)
}

// takeRoster takes the roster from among the added files, and returns the others. A table that comes with
// other files may be a student's, so it is taken only if no other table reads as a roster, and if it would
// not replace a roster of another name.
func (c *class) takeRoster(files []view.File) []view.File {
	tables := slices.DeleteFunc(slices.Clone(files), func(f view.File) bool { return !isTable(f.Name) })
	rosters := tables
	if len(files) > 1 {
		rosters = slices.DeleteFunc(slices.Clone(tables), func(f view.File) bool {
			_, err := readRoster(f, c.columns)
			return err != nil || c.roster != nil && c.roster.Name != f.Name
		})
	}
	if len(rosters) == 1 {
		taken := rosters[0]
		if c.roster == nil || c.roster.Name != taken.Name {
			c.columns = roster.Columns{}
		}
		c.roster = &taken
		c.dropWork(taken.Name)
		return slices.DeleteFunc(files, func(f view.File) bool { return f.Name == taken.Name })
	}
	var names []string
	for _, f := range tables {
		names = append(names, f.Name)
	}
	if names != nil {
		c.remark(msgNotRoster, display.Some(names))
	}
	return files
}

func isTable(name string) bool {
	return !strings.Contains(name, "/") && slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xls"}, strings.ToLower(path.Ext(name)))
}

func readRoster(f view.File, columns roster.Columns) (*roster.Roster, error) {
	if strings.HasPrefix(strings.ToLower(path.Ext(f.Name)), ".xls") {
		return nil, homework.Say(msgWorkbook, f.Name)
	}
	return roster.Read(f.Name, homework.Text(f.Data), columns)
}
