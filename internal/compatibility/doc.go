// Package compatibility holds files that each release wrote, in every format that users keep, and
// tests that today's code opens them whole. The tests use only what users have: the page's
// requests and buttons, the command, and the HTTP API.
//
// testdata has a folder for each release, named by its commit. In it, exercise/, lesson/ and
// roster.csv are what a teacher would write; the build lines in them made their objects. The
// release itself wrote all the rest, when write_test.go ran in a checkout of it. Never change
// a release's folder: if a test fails, someone's files no longer open.
//
// To add a release, copy those three to testdata/COMMIT, give them any new keys, extend
// write_test.go with whatever else is newly stored, and run this at that commit:
//
//	go test ./internal/compatibility -write COMMIT
package compatibility
