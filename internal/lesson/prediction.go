package lesson

import (
	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
)

// A Choice is one item of a prediction.
type Choice struct {
	Right bool
	// Label is what the student chooses. Reason is the quotations in the item, which show with the answer.
	Label, Reason []ast.Node
}

// ChoicesIn gives the choices of a list that is a prediction, and nothing for any other node.
func ChoicesIn(list ast.Node) (choices []Choice) {
	if checkBox(list.FirstChild()) == nil {
		return nil
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		choice := Choice{Right: checkBox(item) != nil && checkBox(item).IsChecked}
		for block := item.FirstChild(); block != nil; block = block.NextSibling() {
			if block.Kind() == ast.KindBlockquote {
				choice.Reason = append(choice.Reason, block)
			} else {
				choice.Label = append(choice.Label, block)
			}
		}
		choices = append(choices, choice)
	}
	return choices
}

// checkBox is the box of a list item that is one choice of a prediction, or nil.
func checkBox(item ast.Node) *extended.TaskCheckBox {
	if item == nil || item.Kind() != ast.KindListItem || item.FirstChild() == nil {
		return nil
	}
	box, _ := item.FirstChild().FirstChild().(*extended.TaskCheckBox)
	return box
}
