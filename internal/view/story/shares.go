package story

import (
	"cmp"
	"slices"

	"glasslink/internal/lang"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

var (
	msgTables  = lang.M("the linker's tables", "链接器生成的表")
	msgScript  = lang.M("the script's data and gaps", "脚本的数据和空隙")
	msgPacked  = lang.M("compressed debugging information", "压缩后的调试信息")
	msgHeaders = lang.M("headers", "各种头部")
)

// Share is how many of the output's bytes one source gave.
type Share struct {
	// From is an object's or an archive's FileID, or a message.
	From  any
	Bytes uint64
}

// Shares divides a finished output among the inputs, the linker's tables, the script, headers and padding. An archive
// counts as one input, and a relocated field counts for the input that holds it. The bytes of a compressed
// section belong to no one input.
func (s *Story) Shares() []Share {
	var packed uint64
	isPacked := make([]bool, len(s.Outputs))
	for i := range s.Outputs {
		if output := &s.Outputs[i]; output.FileSize > 0 && s.Origin(output.Offset).Source == record.FromCompression {
			isPacked[i] = true
			packed += output.FileSize
		}
	}
	byFile := map[record.FileID]uint64{}
	for i := range s.Sections {
		section := &s.Sections[i]
		if section.Output == record.None || s.Outputs[section.Output].FileSize == 0 || isPacked[section.Output] || section.Size == 0 {
			continue
		}
		byFile[s.Container(section.File)] += section.Size
	}
	f := s.Output()
	headers := f.Header.Len() + f.Header.Get("e_phentsize")*uint64(len(f.Segments)) + f.Header.Get("e_shentsize")*uint64(len(f.Sections))
	if s.Flat {
		headers = 0
	}
	written := s.writtenByScript()
	padding := s.Size - headers - written - packed
	var shares []Share
	for file, size := range byFile {
		padding -= size
		if file != record.None {
			shares = append(shares, Share{file, size})
		}
	}
	slices.SortFunc(shares, func(a, b Share) int {
		x, y := a.From.(record.FileID), b.From.(record.FileID)
		return cmp.Or(cmp.Compare(s.RankOf(x), s.RankOf(y)), cmp.Compare(x, y))
	})
	others := []Share{{msgTables, byFile[record.None]}, {msgPacked, packed}, {msgScript, written}, {msgHeaders, headers}}
	return append(append(shares, slices.DeleteFunc(others, func(share Share) bool { return share.Bytes == 0 })...), Share{listing.Padding, padding})
}

// writtenByScript counts the bytes of the output that the script put there or skipped.
func (s *Story) writtenByScript() (size uint64) {
	for i := range s.Script.Statements {
		statement := &s.Script.Statements[i]
		if statement.Open == record.None || statement.Kind != record.PutData && statement.Kind != record.MoveCounter {
			continue
		}
		if output := s.Statement(statement.Open).Placing.Output; output != record.None && s.Outputs[output].FileSize > 0 {
			size += statement.After - statement.Before
		}
	}
	return size
}
