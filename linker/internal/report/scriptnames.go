package report

import "strings"

// InScript spells a name as a linker script must: in quotes, if it has a space, a letter outside ASCII or the like.
func InScript(name string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./$-+*?"
	if strings.Trim(name, plain) == "" {
		return name
	}
	return `"` + name + `"`
}

// FilePattern spells the pattern for a file of some name in any folder. A ? stands for what a pattern would misread.
func FilePattern(base string) string {
	return InScript("*" + strings.NewReplacer("[", "?", ":", "?", `"`, "?", `\`, "?").Replace(base))
}
