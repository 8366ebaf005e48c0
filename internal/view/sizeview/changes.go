package sizeview

import g "maragu.dev/gomponents"

const previousLink = "/previous"

type comparison struct{}

func (p *page) comparison() (against, changes g.Node) { return nil, nil }
