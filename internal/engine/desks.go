package engine

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/desk"
	"glasslink/internal/homework"
	"glasslink/internal/homework/practice"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/frame"
)

// This file opens, resets and removes desks.

var (
	msgAskReset  = lang.M("Reset the example? Your work on %s will go to “Earlier versions”, under Files.", "要重置示例吗？你在 %s 上的修改会移到“文件”下的“历史版本”中。")
	msgReset     = lang.M("Reset", "重置")
	msgAskForget = lang.M("Take this off the list? Your earlier versions of %s will be out of reach until you open the same link or file again.",
		"要从列表中移除吗？移除后，只有再次打开同一个分享链接或文件，才能找回 %s 的历史版本。")
	msgForget   = lang.M("Take it off", "移除")
	msgNotASeed = lang.M("“%s” is not a problem's number. Type digits, such as 42.", "“%s”不是题号。请输入数字，例如 42。")
)

// firstExample is what a newcomer sees.
func (x *exchange) firstExample() string {
	if x.workspace.LacksPack() {
		return examples.FirstWithoutPack
	}
	return examples.First
}

func (x *exchange) itemOrFirst(id string) *catalogue.Item {
	item, found := x.catalogue.Find(id)
	if !found {
		item, _ = x.catalogue.Find(x.firstExample())
	}
	return item
}

// leave stops and stores the open desk, if there is one, before another desk takes over the workspace.
func (x *exchange) leave() {
	if x.desk != nil {
		x.dropPostponedOpening()
		x.desk.Runner.Stop()
		x.save()
	}
}

// switchDesk makes an item's desk the open one, with nothing shown. The caller must have left the previous desk.
func (x *exchange) switchDesk(item *catalogue.Item) {
	x.desk = desk.Open(x.store, item, x.workspace)
	if item.Exercise != nil {
		seed := ""
		if item.Practice != "" {
			seed = strconv.FormatUint(item.Seed, 10)
		}
		exercise.Install(&x.desk.Memory, item.Exercise, seed, strings.HasPrefix(item.ID, frame.AddedExercise))
		if x.screen.Example != item.ID {
			x.screen.showView(exercise.View.ID)
		}
	}
	x.screen.Example, x.screen.pointed = item.ID, 0
}

// openAsLeft opens a desk on the given scene or, if that is nil, on its stored scene. It tells whether
// there was a scene to restore.
func (x *exchange) openAsLeft(item *catalogue.Item, left *scene.Scene) (visited bool) {
	x.leave()
	x.switchDesk(item)
	defer x.showLine()
	if left == nil {
		return x.desk.RestoreStored()
	}
	x.desk.Restore(*left)
	return true
}

// begin shows the open desk in its initial state, and runs its first command unless the result is to stay hidden.
func (x *exchange) begin() {
	x.desk.Begin()
	x.showLine()
	if !x.screen.concealed {
		x.desk.RunHeld()
	}
}

func (x *exchange) open(item *catalogue.Item) {
	if !x.openAsLeft(item, nil) {
		x.begin()
	}
}

func (x *exchange) openByID(id string) {
	x.awaited = nil
	if item := x.itemOrFirst(id); !x.postpones(item, func(x *exchange) { x.openByID(id) }) {
		x.open(item)
		x.showDesk()
	}
}

// showDesk turns to the pane in which a desk that has just been opened has most to show.
func (x *exchange) showDesk() {
	switch {
	case x.desk.Lesson().Step > 0:
		x.screen.showPane(frame.LessonPane)
	case x.desk.Item.Own && x.desk.Command().Line() == "":
		x.screen.showPane(frame.EditorPane)
	default:
		x.screen.showPane(frame.ResultPane)
	}
}

// reopen opens the current desk again after its catalogue item has changed in the store. The caller must
// have called Folder.Settle before that change.
func (x *exchange) reopen() {
	x.desk.Runner.Stop()
	id, left := x.desk.Item.ID, x.desk.Scene()
	x.desk = nil
	if item, found := x.catalogue.Find(id); found {
		x.openAsLeft(item, &left)
	} else {
		x.open(x.itemOrFirst(id))
	}
}

func (x *exchange) askToReset() {
	x.desk.Folder.Settle()
	if work := x.desk.Folder.Work(); work != nil && !x.screen.embedding.IsReadOnly() {
		x.screen.ask(frame.ResetNowVerb.Plain(), msgReset, msgAskReset, display.Some(work))
	} else {
		x.reset()
	}
}

// reset restores the example's original files, and returns to the open step or else to the desk's initial state.
func (x *exchange) reset() {
	step := x.desk.Lesson().Step
	x.desk.Reset()
	view.Remember[arrivals](&x.desk.Memory, nil)
	if step > 0 && x.desk.Item.Snapshot == nil {
		x.openStep(step)
	} else {
		x.begin()
	}
}

// removeItem takes the open, added lesson or exercise off the list.
func (x *exchange) removeItem() {
	id := x.desk.Item.ID
	x.openByID(x.firstExample())
	x.catalogue.Remove(id)
}

// mayForget says that the open desk is a shared one that holds none of the student's work.
func (x *exchange) mayForget() bool {
	return x.desk.Item.Snapshot != nil && x.screen.embedding == nil && x.desk.Folder.Work() == nil
}

func (x *exchange) askToForget() {
	if work := x.desk.Folder.EarlierWork(); work != nil && x.mayForget() {
		x.screen.ask(frame.ForgetNowVerb.Plain(), msgForget, msgAskForget, display.Some(work))
	} else {
		x.forgetShared()
	}
}

func (x *exchange) forgetShared() {
	x.desk.Stop()
	if id := x.desk.Item.ID; x.mayForget() {
		x.openByID(x.firstExample())
		x.catalogue.Forget(id)
	}
}

// practise replaces the open practice problem with the one whose seed is typed, or with a fresh one.
func (x *exchange) practise(typed view.Typed) {
	seed, err := strconv.ParseUint(homework.Narrow(typed.Value), 10, 64)
	if typed.Value == "" {
		seed = rand.Uint64N(practice.FreshSeeds)
	} else if err != nil {
		x.screen.notify(msgNotASeed, typed.Value)
		return
	}
	id := x.desk.Item.Practice
	if id != "" && id != x.desk.Item.ID { // a shared problem stays as it was shared
		x.openByID(id)
	}
	if id != "" && seed != x.desk.Item.Seed {
		x.desk.Reset()
		x.desk.Folder.DropUndo() // Undo must not bring back the answers to the previous problem
		x.catalogue.Reseed(id, seed)
		x.switchDesk(x.itemOrFirst(id))
		x.begin()
	}
}
