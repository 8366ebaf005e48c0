package homework

import (
	"glasslink/internal/lang"
)

// SecretWarnings tells a teacher that an exercise needs a secret and has none.
func (x *Exercise) SecretWarnings() []*Phrase {
	if !x.Personal() || x.varied || x.Secret != "" {
		return nil
	}
	return []*Phrase{Say(lang.M("there is no secret.txt, so all students are taken to have the same files; files from “glasslink assign” will fail",
		"没有 secret.txt，因此认为所有学生拿到的文件都相同；由“glasslink assign”生成的文件将无法通过"))}
}

// ToolchainWarnings says that the pack may give other answers than the exercise's author got. It concerns students too.
func (g *Grader) ToolchainWarnings(x *Exercise) []*Phrase {
	if x.Toolchain == "" || g.openPack(x) != nil || g.pack.Compiler == x.Toolchain {
		return nil
	}
	return []*Phrase{Say(lang.M("this exercise was written for “%s”, and the pack holds “%s”: answers may differ",
		"本练习是针对“%s”编写的，而工具链包中是“%s”：答案可能不同"), x.Toolchain, g.pack.Compiler)}
}
