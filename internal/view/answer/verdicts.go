package answer

import (
	"path"
	"slices"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

var verdictWords = map[ask.Verdict]lang.Message{
	ask.Made:        lang.M("made by the linker", "由链接器生成"),
	ask.Imported:    lang.M("imported", "从共享库导入"),
	ask.Needed:      lang.M("needed at run time", "运行时需要"),
	ask.Read:        lang.M("only read", "仅被读取"),
	ask.Collected:   lang.M("collected", "已回收"),
	ask.Discarded:   lang.M("discarded", "已丢弃"),
	ask.Stripped:    lang.M("stripped", "已剥离"),
	ask.Consumed:    lang.M("only for the linker", "仅供链接器使用"),
	ask.NotPulled:   lang.M("not pulled", "未取出"),
	ask.NotNeeded:   lang.M("not needed", "不需要"),
	ask.NotImported: lang.M("not imported", "未导入"),
	ask.Undefined:   lang.M("undefined", "未定义"),
}

var (
	msgTheLink       = lang.M("the link", "这次链接")
	msgIsIn          = lang.M("%s is in %s: %s, from %s.", "%s 在 %s 中：%s，来自 %s。")
	msgIsDefined     = lang.M("%s is defined by %s.", "%s 由 %s 定义。")
	msgSectionOf     = lang.M("%s of %s", "%[2]s 的 %[1]s")
	msgFileIsIn      = lang.M("%s is in %s, and gives it %s.", "%s 在 %s 中，贡献了 %s。")
	msgFileIsLinked  = lang.M("%s is in the link.", "%s 参与了链接。")
	msgArchiveGives  = lang.M("%s gives %s %s of its %s members, and %s.", "%[1]s 的 %[4]s 个成员中有 %[3]s 个进入了 %[2]s，共 %[5]s。")
	msgArchivePulls  = lang.M("%s gave the link %s of its %s members.", "%[1]s 的 %[3]s 个成员中有 %[2]s 个被取出。")
	msgOutputSection = lang.M("%s is a section of %s, with %s in the file and %s in memory.", "%s 是 %s 的一个节，在文件中占 %s，在内存中占 %s。")
	msgAskOfPart     = lang.M("To ask about one input's part of it, write FILE:%s.", "要问某个输入文件在其中的那一部分，请写成“文件:%s”。")
	msgMadeSection   = lang.M("%s is a section that the linker made, of %s.", "%s 是链接器生成的节，共 %s。")
	msgMadeSymbol    = lang.M("%s is defined by the linker, its script or --defsym, and by no input.", "%s 由链接器、链接脚本或 --defsym 定义，不来自任何输入文件。")
	msgImported      = lang.M("%s is defined by the shared library %s. The dynamic loader finds it when the program runs.", "%s 由共享库 %s 定义，程序运行时由动态链接器找到它。")
	msgCopied        = lang.M("There is room in %s for a copy of it, of %s.", "%s 为它的副本留出了 %s。")
	msgNeeded        = lang.M("%s is a shared library that %s needs when it runs.", "%s 是 %s 运行时需要的共享库。")
	msgNeededUnused  = lang.M("No chain of references leads from a root to any of its symbols.", "从任何根出发，都没有引用链能到达它的符号。")
	msgReadScript    = lang.M("%s is a linker script, which the link read.", "%s 是链接脚本，这次链接读取了它。")
	msgReadLibrary   = lang.M("%s was read only because %s needs it, and is not named in %s.", "读取 %s 只是因为 %s 需要它。%s 并没有记下对它的依赖。")

	msgIsNotIn     = lang.M("%s is not in %s.", "%s 不在 %s 中。")
	msgNothingIn   = lang.M("%s is in the link, but none of its code or data is in %s.", "%s 参与了链接，但它的代码和数据都不在 %s 中。")
	msgThatSection = lang.M("that section", "这个节")
	msgItsSections = lang.M("its sections", "它的各个节")
	dropWords      = map[ask.Verdict]lang.Message{
		ask.Collected: lang.M("--gc-sections collected %s.", "--gc-sections 回收了 %s。"),
		ask.Discarded: lang.M("The script's /DISCARD/, or --orphan-handling=discard, dropped %s.", "脚本的 /DISCARD/ 或 --orphan-handling=discard 丢弃了 %s。"),
		ask.Stripped:  lang.M("-s or -S stripped %s.", "-s 或 -S 剥离了 %s。"),
		ask.Consumed:  lang.M("The linker reads %s as a message to itself, and does not copy it.", "%s 是写给链接器的信息，链接器读取它，但不复制它。"),
	}
	msgItsCommon      = lang.M("its COMMON, in %s", "它在 %s 中的 COMMON")
	msgDroppedOffers  = lang.M("%s defines it, but --as-needed dropped that library.", "%s 定义了它，但这个库被 --as-needed 略去了。")
	msgIndirectOffers = lang.M("%s defines it, but is not on the command line. It was read only because %s needs it.", "%s 定义了它，但这个库不在命令行上，读取它只是因为 %s 需要它。")
	msgOneOffers      = lang.M("%s defines it, but was not pulled.", "%s 定义了它，但没有被取出。")
	msgManyOffer      = lang.M("%s and %s define it, but were not pulled.", "%s 和%s定义了它，但都没有被取出。")
	msgMemberLeft     = lang.M("It was not pulled from its archive.", "它没有从静态库中被取出。")
	msgNoMember       = lang.M("None of its members was pulled.", "它的成员一个也没有被取出。")
	msgNotNeeded      = lang.M("%[2]s is not needed by %[1]s. Under --as-needed it was dropped, since at that point no object lacked a name that it defines.", "%s 不需要 %s。由于 --as-needed，而且当时没有任何目标文件缺少它定义的名字，它被略去了。")
	msgLoadedAnyway   = lang.M("%s needs it, so it is still loaded when the program runs.", "%s 需要它，所以程序运行时它仍会被加载。")
	msgNotImported    = lang.M("The shared library %s defines it, but no code or data in the output refers to it.", "共享库 %s 定义了它，但输出文件中的代码和数据都没有引用它。")
	msgUndefined      = lang.M("Nothing in this link defines %s.", "这次链接中没有任何文件定义 %s。")
	msgOnlyStatic     = lang.M("Nothing in this link defines %s for other files: the one in %s is static.", "这次链接中没有可供其他文件使用的 %s 的定义：%s 中的那一个是 static 的。")
	msgOneUses        = lang.M("%s uses it.", "%s 用到了它。")
	msgManyUse        = lang.M("%s and %s use it.", "%s 和%s用到了它。")
	msgWeakIsAllowed  = lang.M("Every reference is weak, so that is no error.", "所有引用都是弱引用，所以这不是错误。")
)

// output names what the link made.
func (t Teller) output() any {
	if t.Reached != record.Completed {
		return msgTheLink
	}
	return t.outputName()
}

func (t Teller) outputName() Code { return Code(path.Base(t.Output)) }

// placeOf names the section of a symbol, or the file of a section.
func (t Teller) placeOf(w ask.Why) any {
	file := t.File(t.FileOf(w.Thing))
	if w.Kind == ask.Section {
		return file
	}
	if t.SoleSymbol(t.SectionOf(w.Thing)).Kind == ask.Symbol && w.Verdict == ask.Present {
		return At(file, w.Line) // the section's name would only repeat the symbol's
	}
	return At(Say(msgSectionOf, t.Named(ask.OfSection(t.SectionOf(w.Thing))), file), w.Line)
}

// verdict says what became of a thing.
func (t Teller) verdict(w ask.Why) []Phrase {
	if w.Kind == ask.File {
		return t.verdictOnFile(w)
	} else if w.Kind == ask.Output {
		return t.verdictOnOutput(w)
	}
	it, file, hasSection := t.Named(w.Thing), t.File(t.FileOf(w.Thing)), t.SectionOf(w.Thing) != graph.None
	absent := Say(msgIsNotIn, it, t.output())
	switch w.Verdict {
	case ask.Present:
		if !hasSection {
			return []Phrase{Say(msgIsDefined, it, file)}
		}
		if t.Inferred && t.Reached < record.Placed && w.Kind == ask.Section { // its size is not known
			return []Phrase{Say(msgFileIsLinked, it)}
		}
		return []Phrase{Say(msgIsIn, it, t.output(), Bytes(w.Size), t.placeOf(w))}
	case ask.Made:
		if w.Kind == ask.Section {
			return []Phrase{Say(msgMadeSection, it, Bytes(w.Size))}
		}
		return []Phrase{Say(msgMadeSymbol, it)}
	case ask.Imported:
		if hasSection {
			return []Phrase{Say(msgImported, it, file), Say(msgCopied, t.output(), Bytes(w.Size))}
		}
		return []Phrase{Say(msgImported, it, file)}
	case ask.NotImported:
		return []Phrase{absent, Say(msgNotImported, file)}
	case ask.NotPulled:
		if f := &t.Files[w.Rivals[0].File]; f.Action == record.AddIndirect {
			return []Phrase{absent, Say(msgIndirectOffers, t.File(w.Rivals[0].File), t.File(f.By))}
		} else if f.Kind == record.SharedFile {
			return []Phrase{absent, Say(msgDroppedOffers, t.File(w.Rivals[0].File))}
		}
		return []Phrase{absent, t.someFiles(w.Rivals, msgOneOffers, msgManyOffer)}
	case ask.Undefined:
		if w.Static.Kind != "" {
			return append([]Phrase{Say(msgOnlyStatic, it, t.whose(w.Static))}, t.users(w)...)
		}
		return append([]Phrase{Say(msgUndefined, it)}, t.users(w)...)
	}
	switch {
	case !hasSection:
		return []Phrase{absent, Say(dropWords[w.Verdict], Say(msgItsCommon, file))}
	case w.Kind == ask.Section:
		// Other files have sections of this name, and so may the output.
		return []Phrase{Say(msgIsNotIn, Say(msgSectionOf, it, file), t.output()), Say(dropWords[w.Verdict], msgThatSection)}
	}
	return []Phrase{absent, Say(dropWords[w.Verdict], t.placeOf(w))}
}

func (t Teller) verdictOnOutput(w ask.Why) []Phrase {
	it, output := t.Named(w.Thing), &t.Outputs[w.ID]
	sentences := []Phrase{Say(msgOutputSection, it, t.outputName(), Bytes(output.Size.File), Bytes(output.Size.Memory))}
	if slices.ContainsFunc(t.Sections, func(s graph.Section) bool { return s.Index != graph.None && s.Name == output.Name }) {
		sentences = append(sentences, Say(msgAskOfPart, it))
	}
	return sentences
}

func (t Teller) users(w ask.Why) (sentences []Phrase) {
	if len(w.Users) > 0 {
		sentences = append(sentences, t.someFiles(w.Users, msgOneUses, msgManyUse))
	}
	if t.Symbols[w.ID].State == record.WeakUndefined && !slices.ContainsFunc(w.Users, func(m ask.Mention) bool { return m.Role == graph.Uses }) {
		sentences = append(sentences, Say(msgWeakIsAllowed))
	}
	return sentences
}

func (t Teller) verdictOnFile(w ask.Why) []Phrase {
	it, f, isWritten := t.Named(w.Thing), &t.Files[w.ID], t.Reached == record.Completed
	switch isArchive := f.Kind == record.ArchiveFile; {
	case w.Verdict == ask.Present && isArchive && isWritten:
		return []Phrase{Say(msgArchiveGives, it, t.output(), w.Pulled, w.Members, Bytes(w.Size))}
	case w.Verdict == ask.Present && isArchive:
		return []Phrase{Say(msgArchivePulls, it, w.Pulled, w.Members)}
	case w.Verdict == ask.Present && isWritten:
		return append([]Phrase{Say(msgFileIsIn, it, t.output(), Bytes(w.Size))}, t.howNamed(w)...)
	case w.Verdict == ask.Present:
		return append([]Phrase{Say(msgFileIsLinked, it)}, t.howNamed(w)...)
	case w.Verdict == ask.Needed && w.Chain == nil && !t.Inferred && t.Reached != record.Scanning:
		return slices.Concat([]Phrase{Say(msgNeeded, it, t.output())}, t.howNamed(w), []Phrase{Say(msgNeededUnused)})
	case w.Verdict == ask.Needed:
		return append([]Phrase{Say(msgNeeded, it, t.output())}, t.howNamed(w)...)
	case w.Verdict == ask.Read && f.Kind == record.ScriptFile:
		return []Phrase{Say(msgReadScript, it)}
	case w.Verdict == ask.Read:
		return []Phrase{Say(msgReadLibrary, it, t.File(f.By), t.output())}
	case w.Verdict == ask.NotNeeded && t.IsIndirect(graph.FileID(w.ID)):
		return []Phrase{Say(msgNotNeeded, t.output(), it), Say(msgLoadedAnyway, t.File(f.By))}
	case w.Verdict == ask.NotNeeded:
		return []Phrase{Say(msgNotNeeded, t.output(), it)}
	case w.Verdict == ask.NotPulled && isArchive:
		return []Phrase{Say(msgIsNotIn, it, t.output()), Say(msgNoMember)}
	case w.Verdict == ask.NotPulled:
		return []Phrase{Say(msgIsNotIn, it, t.output()), Say(msgMemberLeft)}
	}
	return append([]Phrase{Say(msgNothingIn, it, t.output()), Say(dropWords[w.Verdict], msgItsSections)}, t.howNamed(w)...)
}

var msgItIs = lang.M("It %s.", "它%s。")

// howNamed says how a file that no name pulled came into the link.
func (t Teller) howNamed(w ask.Why) []Phrase {
	if w.Pulls != nil || t.Files[w.ID].Kind == record.ArchiveFile {
		return nil
	}
	return []Phrase{Say(msgItIs, t.Entered(graph.FileID(w.ID)))}
}
