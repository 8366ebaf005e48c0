package engine

import (
	"slices"

	"glasslink/internal/display"
	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

// This file puts off what needs a built-in lesson or exercise until that has been fetched. The open desk
// stays in use meanwhile.

var (
	msgItemNotFetched = lang.M("“%s” could not be fetched (%s), so it was not opened. Any work that you did on it is kept.",
		"无法下载“%s”（%s），所以没有打开。你在其中做过的内容都还在。")
	msgItemGone = lang.M("“%s” could not be fetched (%s). The site may have been updated: reload the page. Any work that you did on it is kept.",
		"无法下载“%s”（%s）。网站可能已经更新，请刷新页面。你在其中做过的内容都还在。")
	msgNotAddedYet = lang.M("%s has not been added, since it needs that.", "%s 需要上述内容，所以尚未添加。")
	msgItemCame    = lang.M("“%s” has arrived. You were working here, so it has not been opened.", "“%s”已下载完成。你正在这里操作，所以还没有打开它。")
	msgOpenIt      = lang.M("Open it", "打开")
	msgTryAgain    = lang.M("Try again", "重试")
)

var fetchAgainVerb = view.NewVerb[view.None]("fetch-again", view.Runs)

// A postponed is the rest of an action, which waits for a built-in item.
type postponed struct {
	lacks  *catalogue.Listing
	resume func(*exchange)
	added  []string // the student's files that wait with it
	// asksFirst is set for an opening if the student has edited since. The next keys would land on the new desk.
	asksFirst bool
}

// postpones tells whether an item cannot be opened yet. If so, it has resume called once that has changed.
// Of several openings that wait, only the latest is still wanted.
func (x *exchange) postpones(item *catalogue.Item, resume func(*exchange)) bool {
	x.dropPostponedOpening()
	if item.Lacks != nil {
		if x.desk != nil { // otherwise this item is only what is shown until an address's file has come
			x.awaited = nil
		}
		x.postponed = append(x.postponed, postponed{lacks: item.Lacks, resume: resume})
	}
	return item.Lacks != nil
}

// postponesAdding is postpones for added files, which stay wanted whatever is opened meanwhile.
func (x *exchange) postponesAdding(item *catalogue.Item, names []string, resume func(*exchange)) bool {
	if item.Lacks != nil {
		x.postponed = append(x.postponed, postponed{lacks: item.Lacks, resume: resume, added: names})
	}
	return item.Lacks != nil
}

func (p postponed) isOpening() bool { return p.added == nil }

func (x *exchange) dropPostponedOpening() {
	x.postponed = slices.DeleteFunc(x.postponed, postponed.isOpening)
}

func (x *exchange) askBeforePostponedOpening() {
	if i := slices.IndexFunc(x.postponed, postponed.isOpening); i >= 0 {
		x.postponed[i].asksFirst = true
	}
}

// turnTo shows a pane. Entering or leaving the course is a later choice than any opening that waits.
func (x *exchange) turnTo(pane frame.Pane) {
	if pane == frame.CoursePane || x.screen.pane() == frame.CoursePane {
		x.dropPostponedOpening()
	}
	x.screen.showPane(pane)
}

func (x *exchange) askForItems() {
	for _, p := range x.postponed {
		x.reply.Fetch = append(x.reply.Fetch, wire.Wanted{Address: p.lacks.Address(), Size: p.lacks.Size})
	}
}

// itemFetched resumes what waited for a file, or says why it cannot. A file that nothing waits for any longer is kept.
func (x *exchange) itemFetched(file wire.File, failure error) {
	if failure == nil {
		failure = x.catalogue.Deliver(file.Name, file.Data)
	}
	isOther := func(p postponed) bool { return p.lacks.Address() != file.Name }
	waiting := slices.DeleteFunc(slices.Clone(x.postponed), isOther)
	if len(waiting) == 0 {
		return
	}
	x.postponed = slices.DeleteFunc(x.postponed, func(p postponed) bool { return !isOther(p) })
	if failure != nil {
		x.offerToFetchAgain(waiting, failure)
		return
	}
	for _, p := range waiting {
		if p.asksFirst {
			x.offerToResume(frame.Notice{Message: msgItemCame, Label: msgOpenIt, Args: []any{p.lacks.Title.In(x.screen.lang)}}, p)
		} else {
			p.resume(x)
		}
	}
}

func (x *exchange) offerToFetchAgain(failed []postponed, failure error) {
	if x.desk == nil && len(x.unfetched) > 0 {
		return // this opening only stood in for the address's, which is the one to try again
	}
	notice := frame.Notice{Message: msgItemNotFetched, Label: msgTryAgain, Args: []any{failed[0].lacks.Title.In(x.screen.lang), failure.Error()}}
	if _, isMissing := failure.(notFoundError); isMissing {
		notice.Message = msgItemGone
	}
	x.offerToResume(notice, failed...)
	for _, p := range failed {
		if p.added != nil {
			x.screen.notify(msgNotAddedYet, display.Some(p.added))
		}
	}
}

// offerToResume shows a notice with a button that resumes some actions.
func (x *exchange) offerToResume(notice frame.Notice, actions ...postponed) {
	if !slices.ContainsFunc(x.screen.notices, func(n frame.Notice) bool { return n.Offer.Verb == fetchAgainVerb.Name() }) {
		x.unfetched = nil // the offer for those is gone
	}
	notice.Offer = fetchAgainVerb.Plain()
	x.unfetched, x.screen.notices = append(x.unfetched, actions...), append(x.screen.notices, notice)
}

func (x *exchange) fetchAgain() {
	failed := x.unfetched
	x.unfetched = nil
	for _, p := range failed {
		p.resume(x)
	}
}
