// Package lang holds the product's text in its two languages, side by side.
package lang

import (
	"fmt"
	"strings"

	"glasslink/internal/display"
)

// Lang is a language that the product speaks.
type Lang uint8

// Chinese means Simplified Chinese.
const (
	English Lang = iota
	Chinese
)

// Parse reads a browser's language tag or a POSIX locale, such as "zh-CN" or "zh_CN.UTF-8".
func Parse(tag string) Lang {
	if strings.HasPrefix(strings.ToLower(tag), "zh") {
		return Chinese
	}
	return English
}

// Tag is the language's value for HTML's lang attribute.
func (l Lang) Tag() string {
	if l == Chinese {
		return "zh-Hans"
	}
	return "en"
}

// Code names the language in an address: "en" or "zh".
func (l Lang) Code() string { return l.Tag()[:2] }

// Name is what the language calls itself.
func (l Lang) Name() string {
	if l == Chinese {
		return "中文"
	}
	return "English"
}

// Message is one piece of text in every language.
type Message struct{ english, chinese string }

// M makes a message from two fmt formats that take the same arguments.
func M(english, chinese string) Message { return Message{english, chinese} }

// In gives the message in l as plain text, with args filled in.
func (m Message) In(l Lang, args ...any) string {
	format := m.english
	if l == Chinese {
		format = m.chinese
	}
	return fmt.Sprintf(format, args...)
}

// Say fills in a message, making the strings among args printable.
func Say(l Lang, m Message, args ...any) string {
	safe := make([]any, len(args))
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			arg = display.Printable(s)
		}
		safe[i] = arg
	}
	return m.In(l, safe...)
}
