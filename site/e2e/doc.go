// Package e2e tests the built site in Chromium. All browser tests live here, so that they
// share one build of the site and one browser: open gives a test a tab with empty storage.
//
// A tab keeps little more than one core busy, so the long tests run side by side. One that uses
// the clipboard must not, since all tabs share it.
//
// Chromium is found on PATH, or through the variable CHROMIUM. With -snapshots DIR, each
// call of Snap writes a picture there.
package e2e
