package explain

import (
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgDefaultScript = lang.M("The default script placed the sections. --verbose prints it, and --explain=FILE.html goes through it.", "各节由默认脚本放置。--verbose 可以打印它，--explain=FILE.html 会逐步讲解它。")
	msgMoreSteps     = lang.M("%d more steps are in --explain=FILE.json.", "另有 %d 步，见 --explain=FILE.json。")
	msgAdded         = lang.M("added by the linker", "由链接器添加")
	msgCounter       = lang.M("Location counter: %#x → %#x", "位置计数器：%#x → %#x")
	msgRegion        = lang.M("Region %s at %s: %s", "区域 %s，起点 %s：%s")
	msgLabelled      = lang.M("%s: %s", "%s：%s")
)

// script tells the main steps of what the user wrote. The default script would swamp an ordinary link's story.
func (t textWriter) script() {
	const mostSteps = 500
	if added := t.Additions(); added != nil {
		t.say(0, added...)
	} else if t.Link.HasDefaultScript() {
		t.say(0, story.Say(msgDefaultScript))
	}
	told, withOrphans := 0, t.HasOwnScript()
	for i, isMain := range t.MainSteps() {
		id := record.StatementID(i)
		if !isMain || t.IsBuiltIn(id) || t.Statement(id).Source == record.None && !withOrphans {
			continue
		}
		told++
		if told <= mostSteps {
			t.statement(id)
		}
	}
	if told > mostSteps {
		t.say(0, story.Say(msgMoreSteps, told-mostSteps))
	}
	for i, region := range t.Script.Regions {
		t.say(0, story.Say(msgRegion, region.Name, story.Hex(region.Origin), t.Fullness(story.Fill{Region: i, Used: region.Used})))
	}
}

func (t textWriter) statement(id record.StatementID) {
	statement, told := t.Statement(id), t.Tell(id)
	depth, where := 0, t.Text(id)
	if statement.Open != record.None && statement.Kind != record.CloseSection {
		depth = 1
	}
	if statement.Source == record.None {
		where = t.S(msgAdded)
	}
	t.line(depth, fmt.Sprintf("%s    [%s]", t.Text(t.Words(id)), where))
	depth += 2
	t.say(depth, told.Sentences...)
	for _, sum := range told.Sums {
		t.say(depth, story.Say(msgLabelled, sum.Label, strings.Join(sum.Stages, " → ")))
	}
	t.say(depth, told.Notes...)
	if statement.Kind == record.TakeSections {
		t.matches(depth, id)
	}
	if statement.After != statement.Before {
		t.say(depth, story.Say(msgCounter, statement.Before, statement.After))
	}
}

// matches lists what became of the sections that a pattern matches.
func (t textWriter) matches(depth int, id record.StatementID) {
	list := func(heading lang.Message, names string) {
		if names != "" {
			t.say(depth, story.Say(msgLabelled, heading, names))
		}
	}
	statement := t.Statement(id)
	if t.IsDiscarding(id) {
		list(story.Dropped, some(t, statement.Took))
	} else {
		took := slices.DeleteFunc(slices.Clone(statement.Took), func(id record.SectionID) bool { return t.Sections[id].Size == 0 })
		for _, section := range took[:min(len(took), mostNamed)] {
			t.line(depth, display.Hex(t.Sections[section].Address)+"  "+t.Text(section)+", "+t.S(msgSize, t.Sections[section].Size))
		}
		if len(took) > mostNamed {
			t.say(depth, story.Say(msgMore, len(took)-mostNamed))
		}
	}
	list(story.Missed, some(t, each(t.Missed(id), t.TakenBy)))
	list(story.Collected, some(t, statement.Unused))
}
