package image

import "glasslink/linker/record"

func (im *Image) explainCarried(r *relocator, entry *record.Relocation) {
	entry.Outcome = record.Carried
}
