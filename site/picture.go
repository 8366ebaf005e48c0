package site

import (
	"regexp"
	"slices"
	"strings"
)

// PictureStyles is the rules for an <svg class="picture"> in a file of its own, in the light theme.
// Slide programs know no CSS variables, so each is replaced by its value.
func PictureStyles() string {
	all := Styles()
	values := map[string]string{}
	for _, token := range regexp.MustCompile(`(--[\w-]+): (?:light-dark\((#\w+)|([^;]+))`).FindAllStringSubmatch(all, -1) {
		if _, seen := values[token[1]]; !seen {
			values[token[1]] = token[2] + token[3]
		}
	}
	files := regexp.MustCompile(`(?m)^(\.file-\w+) \{ --file: (.+?); --file-soft: (.+?);`).FindAllStringSubmatch(all, -1)

	rules := []string{"svg { font-family: var(--mono); font-size: 11px; background: var(--surface); }"}
	for _, rule := range regexp.MustCompile(`(?m)^(\.picture .*?) (\{.*\})$`).FindAllStringSubmatch(all, -1) {
		selectors, body := rule[1], rule[2]
		if !strings.Contains(body, "var(--file") {
			rules = append(rules, selectors+" "+body)
			continue
		}
		// The shape that has a file's class is the one that the rule's second class names.
		for _, file := range files {
			parts := strings.Fields(selectors)
			parts[1] = file[1] + parts[1]
			coloured := strings.NewReplacer("var(--file)", file[2], "var(--file-soft)", file[3]).Replace(body)
			rules = append(rules, strings.Join(slices.Delete(parts, 0, 1), " ")+" "+coloured)
		}
	}
	return regexp.MustCompile(`var\(--[\w-]+\)`).ReplaceAllStringFunc(strings.Join(rules, "\n"), func(use string) string {
		return values[use[len("var("):len(use)-1]]
	})
}
