package main

import (
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/homework/practice"
	"glasslink/linker"
)

// complete is the hidden command __complete, which the shells' scripts run. Its arguments are the words after
// "glasslink", up to the cursor. It prints each word that the last may become, perhaps with a tab and a description.
// Status 1 asks the shell to offer file names instead.
func complete(words []string) int {
	if len(words) == 0 {
		return 2
	}
	before, word := words[:len(words)-1], words[len(words)-1]
	found := candidates(before, word)
	if len(found) == 0 {
		return 1
	}
	for _, candidate := range found {
		if strings.HasPrefix(candidate, word) {
			fmt.Println(candidate)
		}
	}
	return 0
}

// candidates lists what can stand where word does. It is empty where a file's name can.
func candidates(before []string, word string) (found []string) {
	if len(before) == 0 && strings.HasPrefix(word, "-") {
		return []string{"--help", "--version"}
	}
	for _, c := range commands {
		if len(before) == 0 {
			found = append(found, c.name+"\t"+c.summary.In(locale()))
		} else if c.name == before[0] {
			return c.candidates(before[1:], word)
		}
	}
	return found
}

func (c command) candidates(before []string, word string) (found []string) {
	flags := c.flags()
	var operands []string
	for i := 0; i < len(before); i++ {
		f := findFlag(flags, before[i])
		switch {
		case before[i] == "--":
			return nil
		case f.NeedsValue && i == len(before)-1:
			return f.Choices
		case f.NeedsValue:
			i++
		case !strings.HasPrefix(before[i], "-"):
			operands = append(operands, before[i])
		}
	}
	if !strings.HasPrefix(word, "-") || len(operands) > 0 && c.flagsComeFirst() {
		return c.operandChoices(operands)
	}
	if name, _, ok := strings.Cut(word, "="); ok {
		for _, value := range findFlag(flags, name).Choices {
			found = append(found, name+"="+value)
		}
		return found
	}
	for _, f := range flags {
		found = append(found, f.Name)
		// ld's -static may be typed with two dashes too.
		if strings.HasPrefix(word, "--") && len(f.Name) > 2 && f.Name[1] != '-' {
			found = append(found, "-"+f.Name)
		}
	}
	return found
}

// findFlag gives the flag that a word names, with one dash or two, or else the zero Flag.
func findFlag(flags []linker.Flag, word string) linker.Flag {
	for _, f := range flags {
		if strings.HasPrefix(word, "-") && strings.TrimLeft(f.Name, "-") == strings.TrimLeft(word, "-") {
			return f
		}
	}
	return linker.Flag{}
}

// flagsComeFirst is true of a command that reads no flag after an operand.
func (c command) flagsComeFirst() bool {
	return slices.Contains([]string{"run", "sh", "doctor", "lesson"}, c.name)
}

// operandChoices lists the fixed words that can follow some operands.
func (c command) operandChoices(operands []string) []string {
	switch strings.Join(append([]string{c.name}, operands...), " ") {
	case "completion":
		return []string{"bash", "zsh", "fish"}
	case "new":
		return []string{"exercise", "practice"}
	case "new practice":
		return practice.Topics
	}
	return nil
}
