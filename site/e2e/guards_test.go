package e2e

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// faultWords are in the notice that the engine shows after a panic, in each language.
var faultWords = []string{"met a fault of its own", "自身出现故障"}

var faultNotice = regexp.MustCompile(strings.Join(faultWords, "|"))

// faultShown begins the report of a fault notice. No test can list it among its Complaints.
const faultShown = "the page showed a fault notice"

// watchForFaults is a script that calls the function report for each fault notice that the
// document has or gets. The engine survives a panic, so nothing else would tell a test of it.
func watchForFaults(report string) string {
	return fmt.Sprintf(`{
		const look = node => {
			const notice = node?.textContent?.match(/(%s).{0,300}/);
			if (notice) %s(%q + ": " + notice[0]);
		};
		look(document.body);
		new MutationObserver(changes => {
			for (const change of changes) (change.type === "characterData" ? [change.target] : change.addedNodes).forEach(look);
		}).observe(document, {subtree: true, childList: true, characterData: true});
	}`, faultNotice, report, faultShown)
}

// A rehearsal stands in for a test, and collects the errors that would have failed it.
type rehearsal struct {
	testing.TB
	errors   []string
	cleanups []func()
}

func (r *rehearsal) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func (r *rehearsal) Cleanup(cleanup func()) { r.cleanups = append(r.cleanups, cleanup) }

// wantErrors rehearses a test. Its errors must hold some texts, one each and in order.
func wantErrors(t *testing.T, test func(testing.TB), texts ...string) {
	t.Helper()
	r := &rehearsal{TB: t}
	func() {
		defer func() {
			for _, cleanup := range slices.Backward(r.cleanups) {
				cleanup()
			}
		}()
		test(r)
	}()
	if !slices.EqualFunc(r.errors, texts, strings.Contains) {
		t.Errorf("the errors are %q, want ones with %q", r.errors, texts)
	}
}

func TestAbsenceIsCheckedOnlyInAPlaceThatExists(t *testing.T) {
	wantErrors(t, func(t testing.TB) {
		b := visit(t, visitor{}, "data:text/html,<p id=full>present</p><p id=empty></p>")
		b.WantNo("#full", "absent")
		b.WantNo("#empty", "absent")
		b.WantNoElement("#nowhere")

		b.WantNo("#full", "present")
		b.WantNo("#nowhere", "absent")
		b.WantNoElement("#empty")
	}, `#full should not hold "present"`, "there is no #nowhere", "there should be no #empty")
}

// No input is known to make the engine panic, so the test writes the notices itself.
func TestAFaultNoticeFailsAnyTest(t *testing.T) {
	engine := shippedPrograms(t).engine
	for _, words := range faultWords {
		if !bytes.Contains(engine, []byte(words)) {
			t.Errorf("the engine no longer says %q: put its new words in faultWords", words)
		}
	}
	wantErrors(t, func(t testing.TB) {
		b := open(t, visitor{Complaints: []string{"404"}})
		for _, words := range faultWords {
			// The first notice is a new element, and the second is patched into it.
			eval[bool](b, `(text => {
				if (globalThis.notice) notice.firstChild.data = text;
				else document.getElementById("view").append(globalThis.notice = Object.assign(document.createElement("p"), {textContent: text}));
				return true;
			})(%s)`, "glasslink "+words+" (404)")
		}
		b.Reload() // the notice is gone before the test ends
		b.WantNo("main", "(404)")
	}, faultWords...)
}
