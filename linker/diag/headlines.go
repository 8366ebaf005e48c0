package diag

// headlines are the first lines of diagnostics. The Chinese keeps GNU ld's English phrase where
// a student would search for it.
var headlines = map[Code]wording{
	"undefined-reference": {
		"undefined reference to `{display}'",
		"对 `{display}' 的引用未定义（undefined reference）"},
}
