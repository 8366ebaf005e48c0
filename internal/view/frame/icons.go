package frame

import g "maragu.dev/gomponents"

var (
	logo = g.Raw(`<svg aria-hidden="true" viewBox="0 0 32 32" width="26" height="26" fill="none" stroke-width="3.5">` +
		`<rect x="2" y="9" width="18" height="14" rx="7" stroke="#3b7bea"/><rect x="12" y="9" width="18" height="14" rx="7" stroke="#ea8a3b"/>` +
		`<path d="M13 9a7 7 0 0 1 7 7" stroke="#3b7bea"/></svg>`)
	downloadIcon = icon("M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10")
	removeIcon   = icon("M4 4l8 8M12 4l-8 8")
	playIcon     = icon("M4.5 3v10l8-5z")
	enterIcon    = icon("M13 3.5v5H3.5M6.5 5.5l-3 3 3 3")
	menuIcon     = icon("M3 4h10M3 8h10M3 12h10")
	tickIcon     = icon("M3 8.5l3.5 3.5L13 4.5")
)

func icon(path string) g.Node {
	return g.Raw(`<svg class="icon" aria-hidden="true" viewBox="0 0 16 16"><path d="` + path + `"/></svg>`)
}
