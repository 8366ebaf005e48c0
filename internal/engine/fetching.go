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
	msgTryAgain    = lang.M("Try again", "重试")
)

var fetchAgainVerb = view.NewVerb[view.None]("fetch-again", view.Runs)

// A postponed is the rest of an action, which waits for a built-in item.
type postponed struct {
	lacks  *catalogue.Listing
	resume func(*exchange)
	added  []string // the student's files that wait with it
}

// postpones tells whether an item cannot be opened yet. If so, it has resume called once that has changed.
// Of several openings that wait, only the latest is still wanted.
func (x *exchange) postpones(item *catalogue.Item, resume func(*exchange)) bool {
	x.dropPostponedOpening()
	if item.Lacks != nil {
		x.postponed = append(x.postponed, postponed{lacks: item.Lacks, resume: resume})
	}
	return item.Lacks != nil
}

// postponesAdding is postpones for added files, which stay wanted whatever is opened meanwhile.
func (x *exchange) postponesAdding(item *catalogue.Item, names []string, resume func(*exchange)) bool {
	if item.Lacks != nil {
		x.postponed = append(x.postponed, postponed{item.Lacks, resume, names})
	}
	return item.Lacks != nil
}

func (x *exchange) dropPostponedOpening() {
	x.postponed = slices.DeleteFunc(x.postponed, func(p postponed) bool { return p.added == nil })
}

func (x *exchange) askForItems() {
	for _, p := range x.postponed {
		x.reply.Fetch = append(x.reply.Fetch, wire.Wanted{Address: p.lacks.Address(), Size: p.lacks.Size})
	}
}

// itemFetched resumes what waited for a file, or says why it cannot.
func (x *exchange) itemFetched(file wire.File, failure error) {
	isOther := func(p postponed) bool { return p.lacks.Address() != file.Name }
	waiting := slices.DeleteFunc(slices.Clone(x.postponed), isOther)
	if len(waiting) == 0 {
		return
	}
	x.postponed = slices.DeleteFunc(x.postponed, func(p postponed) bool { return !isOther(p) })
	if failure == nil {
		failure = x.catalogue.Deliver(waiting[0].lacks, file.Data)
	}
	if failure != nil {
		x.offerToFetchAgain(waiting, failure)
		return
	}
	for _, p := range waiting {
		p.resume(x)
	}
}

func (x *exchange) offerToFetchAgain(failed []postponed, failure error) {
	notice := frame.Notice{Message: msgItemNotFetched, Offer: fetchAgainVerb.Plain(), Label: msgTryAgain,
		Args: []any{failed[0].lacks.Title.In(x.screen.lang), failure.Error()}}
	if _, isMissing := failure.(notFoundError); isMissing {
		notice.Message = msgItemGone
	}
	if !slices.ContainsFunc(x.screen.notices, func(n frame.Notice) bool { return n.Offer.Verb == fetchAgainVerb.Name() }) {
		x.unfetched = nil // the offer for those is gone
	}
	x.unfetched, x.screen.notices = append(x.unfetched, failed...), append(x.screen.notices, notice)
	for _, p := range failed {
		if p.added != nil {
			x.screen.notify(msgNotAddedYet, display.Some(p.added))
		}
	}
}

func (x *exchange) fetchAgain() {
	failed := x.unfetched
	x.unfetched = nil
	for _, p := range failed {
		p.resume(x)
	}
}
