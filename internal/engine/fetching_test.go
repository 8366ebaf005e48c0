package engine

import (
	"slices"
	"strconv"
	"testing"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/view"
)

func (v *visit) wantDesk(id string) {
	v.Helper()
	if got := v.engine.desk.Item.ID; got != id {
		v.Fatalf("the open desk is %q, not %q. The result is:\n%s", got, id, words(v.panels["result"]))
	}
}

// handIn opens a built-in exercise, and gives a submission file for it.
func (v *visit) handIn() wire.File {
	v.perform("example", "value", "exercise-starter")
	v.perform("answer", "blank", "name", "value", "Ada")
	v.perform("answer", "blank", "number", "value", "007")
	return v.download(view.Do("export"))
}

func TestTheOpeningAndTheCourseFetchNothing(t *testing.T) {
	v := arriveAt(t, "lesson=clobber")
	v.goTo(v.shareLink())
	v.perform("example", "value", examples.First)
	v.offline = true
	v.load()
	v.perform("pane", "value", "course")
	clobber, _ := examples.Find("clobber")
	v.want("home", clobber.Title.English, "Shared ")
	v.wantNo("result", "could not be fetched")
}

func TestALessonThatCannotBeFetchedLosesNothing(t *testing.T) {
	v := arriveAt(t, "lesson=clobber")
	v.edit("main.c", "mine")
	v.offline = true
	for _, open := range []func(){
		func() { v.load() },
		func() { v.perform("example", "value", "clobber") },
		func() { v.perform("lesson", "value", "clobber", "step", "2") },
		func() { v.perform("return", "value", "lesson=clobber") },
		func() { v.goTo("lesson=clobber") },
	} {
		open()
		v.wantDesk(examples.First)
		v.want("result", "could not be fetched (no connection)")
	}
	v.offline = false
	const address = wire.CourseFolder + "clobber.zip"
	whole := v.site[address]
	v.site[address] = []byte("<h1>Sign in</h1>")
	v.press("Try again")
	v.want("result", "not a valid zip")
	delete(v.site, address)
	v.press("Try again")
	v.want("result", "reload the page")
	v.site[address] = whole
	v.press("Try again")
	v.wantDesk("clobber")
	v.wantFile("main.c", "mine")
}

func TestWhatNeedsALessonWaitsForIt(t *testing.T) {
	sender := arriveAt(t, "lesson=clobber&step=2")
	sender.edit("main.c", "theirs")
	link, workspaceFile := sender.shareLink(), sender.download(view.Do("share-file"))
	submission := sender.handIn()
	exerciseLink := sender.shareLink()

	for what, c := range map[string]struct {
		open         func(v *visit)
		panel, shown string
	}{
		"a link to a lesson":    {func(v *visit) { v.load("fragment", link) }, "editor", "theirs"},
		"a link to an exercise": {func(v *visit) { v.load("fragment", exerciseLink) }, "view", "view-exercise"},
		"a workspace file":      {func(v *visit) { v.give(workspaceFile.Name, workspaceFile.Data) }, "editor", "theirs"},
		"a submission":          {func(v *visit) { v.give(submission.Name, submission.Data) }, "result", "is now open here"},
	} {
		t.Run(what, func(t *testing.T) {
			v := begin(t, nil)
			v.offline = true
			c.open(v)
			v.wantDesk(examples.First)
			v.offline = false
			v.press("Try again")
			v.want(c.panel, c.shown)
		})
	}
}

func TestALaterOpeningOvertakesOneThatWaits(t *testing.T) {
	submission := begin(t, nil).handIn()
	v := begin(t, nil)
	slow := v.send(view.Do("example", "value", "clobber")).Fetch[0].Address
	v.perform("example", "value", examples.FirstWithoutPack)
	v.finish(v.fetch(slow))
	v.wantDesk(examples.FirstWithoutPack)

	// Added files are still wanted.
	wanted := v.send(view.Do("add"), submission).Fetch
	if still := v.send(view.Do("example", "value", examples.First)).Fetch; len(wanted) != 1 || !slices.Equal(still, wanted) {
		t.Fatalf("the engine waits for %v, and then for %v", wanted, still)
	}
	v.offline = true
	v.finish(v.fetch(wanted[0].Address))
	v.want("result", submission.Name+" has not been added")
}

func TestAPageThatWasDrawnGoesOnWithWhatItShows(t *testing.T) {
	other := arriveAt(t, "lesson=clobber")
	other.perform("lecture", "value", "views")
	v := &visit{browser: other.browser}
	if reply := v.startEngine("drawn", "true"); reply.Working || reply.Lecture || reply.Fetch != nil {
		t.Errorf("the first reply has Working %v, Lecture %v and Fetch %v", reply.Working, reply.Lecture, reply.Fetch)
	}
	v.wantDesk(examples.First)
	v.want("result", "Linked prog")
}

func TestALaterChoiceOfPlaceOvertakesALessonThatWaits(t *testing.T) {
	course := view.Do("pane", "value", "course")
	clobber := view.Do("example", "value", "clobber")
	for what, actions := range map[string][]view.Action{
		"Course":             {clobber, course},
		"Back to the course": {clobber, view.Do("return", "value", "page=course")},
		"leaving the course": {course, clobber, view.Do("pane", "value", "views")},
		"an address's file":  {clobber, view.Do("visit", "value", "open=week7.zip")},
	} {
		t.Run(what, func(t *testing.T) {
			v := begin(t, nil)
			for _, action := range actions {
				v.send(action)
			}
			v.fetch(wire.CourseFolder + "clobber.zip")
			v.wantDesk(examples.First)
			v.offline = true // what came too late is kept
			v.do(clobber)
			v.wantDesk("clobber")
		})
	}
}

func TestALessonThatWaitsOvertakesAnAddressesFile(t *testing.T) {
	v := begin(t, nil)
	v.send(view.Do("visit", "value", "open=week7.zip"))
	if wanted := v.send(view.Do("lesson", "value", "clobber", "step", "1")).Fetch; len(wanted) != 1 {
		t.Errorf("the engine waits for %v", wanted)
	}
}

func TestALessonDoesNotOpenUnderTheStudentsTyping(t *testing.T) {
	v := begin(t, nil)
	slow := v.send(view.Do("lesson", "value", "clobber", "step", "2")).Fetch[0].Address
	v.send(view.Do("edit", "file", "main.c", "value", "mi"))
	v.finish(v.fetch(slow))
	v.edit("main.c", "mine")
	v.wantDesk(examples.First)
	v.press("Open it")
	v.wantDesk("clobber")
	v.want("lesson", "Step 2 of")
	v.wantNo("editor", "mine")
}

func TestTryingAgainOpensTheLinkAndNotTheLessonOfBefore(t *testing.T) {
	link := arriveAt(t, "lesson=symbols").shareLink()
	v := arriveAt(t, "lesson=clobber")
	v.offline = true
	v.load("fragment", link)
	v.offline = false
	v.press("Try again")
	if item := v.engine.desk.Item; item.Snapshot == nil {
		t.Errorf("the open desk is %q", item.ID)
	}
}

func TestASharedCopyIsNotTheNextLesson(t *testing.T) {
	v := arriveAt(t, "lesson=clobber&step=1")
	v.goTo(v.shareLink())
	parts := examples.Course()
	lessons := parts[len(parts)-1].Lessons
	v.goTo("lesson=" + lessons[len(lessons)-1].ID)
	v.perform("lesson", "value", v.engine.desk.Item.ID, "step", strconv.Itoa(len(v.engine.desk.Steps())))
	v.want("lesson", "Back to the course")
}

func TestOnlyWhatWasAskedForHoldsUpEarlyActions(t *testing.T) {
	v, _ := openAccelerated(t)
	for _, c := range []struct {
		action  view.Action
		settled bool
	}{
		{view.Do("edit", "file", "main.c", "value", returnsFour+"\n"), true}, // it has the compiler fetched
		{view.Run("gcc -c main.c"), false},
		{view.Do("stop"), true},
		{view.Do("example", "value", "clobber"), false},
	} {
		reply := v.send(c.action)
		for reply.Working {
			reply = v.send(stepVerb.Plain())
		}
		if reply.Settled != c.settled {
			t.Errorf("after %s, Settled is %v with Fetch %v", c.action.Verb, reply.Settled, reply.Fetch)
		}
	}
}
