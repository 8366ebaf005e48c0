package frame

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// The ID of an exercise's desk begins with one of these prefixes.
const (
	AddedExercise   = "homework-"
	BuiltInExercise = "exercise-"
	Practice        = "practice-"
)

var groups = []struct {
	prefix string
	title  lang.Message
}{
	{AddedExercise, lang.M("Your homework", "你的作业")},
	{BuiltInExercise, lang.M("Exercises", "练习")},
	{Practice, lang.M("Endless practice", "随机练习")},
}

// desks lists the examples, the student's own files, and then the exercises by group.
func desks(c *view.Context, p *Page) g.Node {
	var all g.Group
	grouped := map[string]g.Group{}
	for _, e := range p.Examples {
		item := option(e.ID, p.Example.ID, g.Text(e.Title.In(c.Lang)))
		switch word, _, _ := strings.Cut(e.ID, "-"); word + "-" {
		case AddedExercise, BuiltInExercise, Practice:
			grouped[word+"-"] = append(grouped[word+"-"], item)
		default:
			all = append(all, item)
		}
	}
	for _, group := range groups {
		all = append(all, g.If(grouped[group.prefix] != nil, h.OptGroup(g.Attr("label", c.S(group.title)), grouped[group.prefix])))
	}
	return all
}

func option(value, chosen string, label g.Node) g.Node {
	return h.Option(h.Value(value), g.If(value == chosen, h.Selected()), label)
}
