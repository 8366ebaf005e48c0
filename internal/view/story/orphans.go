package story

import (
	"debug/elf"

	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// This file says where the linker put an output section that the script lacks, and why.

var (
	msgOrphan      = lang.M("No statement of the script takes the input sections of %s, so the linker adds this output section for them.", "脚本中没有语句接收 %s 的输入节，所以链接器为它们添加了这个输出节。")
	msgOrphanAfter = lang.M("It goes after %s.", "它排在 %s 之后。")
	msgOrphanFirst = lang.M("It goes before all the other sections.", "它排在其他所有节之前。")

	msgAnchorByName  = lang.M("Orphans of its kind follow the section named %s, if there is one.", "只要有名为 %s 的节，这一类孤儿节就排在那个节后面。")
	msgAnchorAlike   = lang.M("Its place was chosen by likeness: %s was the section most like it.", "它的位置按相似程度决定：当时与它最相似的节是 %s。")
	msgAnchorIsEmpty = lang.M("Its place was chosen by likeness: the section most like it was one of the linker's own tables, which stayed empty and is left out.",
		"它的位置按相似程度决定：当时与它最相似的是链接器自己的一个表，那个表最终为空，没有出现在输出中。")
	msgOrphansBetween = lang.M("Other orphans lie between the two.", "两者之间还有别的孤儿节。")
)

func (s *Story) tellOrphan(t *Telling, id record.StatementID) {
	p := s.Statement(id).Placing
	t.say(msgOrphan, p.Output)
	before := s.sectionBefore(id)
	if before == record.None {
		t.say(msgOrphanFirst)
		return
	}
	t.say(msgOrphanAfter, s.sectionOf(before))
	switch output := &s.Outputs[p.Output]; {
	case p.Anchor != record.None && !p.PastEmpty && s.Statement(p.Anchor).Name == anchorName(output):
		t.say(msgAnchorByName, s.sectionOf(p.Anchor))
	case output.Type == elf.SHT_NOTE || output.Type == elf.SHT_REL || output.Type == elf.SHT_RELA: // these have rules of their own
		return
	case p.PastEmpty:
		t.say(msgAnchorIsEmpty)
		return
	case p.Anchor == record.None || p.Anchor > id: // one that lies further on did not decide the place
		return
	default:
		t.say(msgAnchorAlike, s.sectionOf(p.Anchor))
	}
	if before > p.Anchor && s.Statement(before).Placing.Orphan {
		t.say(msgOrphansBetween)
	}
}

// sectionBefore finds the output section that an orphan follows. It passes over those that are left out, except its anchor.
func (s *Story) sectionBefore(orphan record.StatementID) record.StatementID {
	for id := orphan - 1; id >= 0; id-- {
		if o := s.Statement(id); o.Kind == record.OpenSection && (o.Placing.Output != record.None || id == s.Statement(orphan).Placing.Anchor) {
			return id
		}
	}
	return record.None
}

// anchorName is the name of the section that the linker looks for first, to put an orphan after.
func anchorName(o *record.Output) string {
	switch {
	case !IsLoaded(o.Flags):
		return ".comment"
	case o.Type == elf.SHT_NOTE:
		return ".interp"
	case o.Flags&elf.SHF_TLS != 0:
		return ".tdata"
	case o.Type == elf.SHT_NOBITS:
		return ".bss"
	case o.Flags&elf.SHF_WRITE != 0:
		return ".data"
	case o.Flags&elf.SHF_EXECINSTR != 0:
		return ".text"
	}
	return ".rodata"
}
