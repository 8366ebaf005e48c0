package class

import (
	"cmp"
	"slices"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// This file compares the objects that were handed in with those that the secret makes. If no student's
// objects match, the teacher gave the wrong secret, and no student should be accused.

var (
	msgSecretWrong = lang.M("the secret does not fit: it makes other files for all %d students whose objects were compared, so nothing was marked. Give the secret that “glasslink assign” used, with the exercise as it was then, and check the students' numbers",
		"密钥不符：所比对的 %d 名学生的目标文件都不是由它生成的，因此没有评分。请提供“glasslink assign”所用的密钥和当时的练习，并核对学号")
	msgSecretMissing = lang.M("the students' files were made with a secret, and none was given, so nothing was marked. Give the secret that “glasslink assign” used",
		"学生的文件是用密钥生成的，但现在没有提供密钥，因此没有评分。请提供“glasslink assign”所用的密钥")
	msgSecretDoubtful = lang.M("the secret does not fit the objects of %d of %d submissions: check it, and the students' numbers",
		"密钥与 %[2]d 份作业中 %[1]d 份的目标文件不符：请核对密钥和学号")
	msgMadeOtherwise = lang.M("its %s is not the one made for this number with no secret: if “glasslink assign” made the handouts, give its secret",
		"其中的 %s 不是无密钥时为该学号生成的文件：如果练习是用“glasslink assign”分发的，请提供它的密钥")
	msgOthersObjects = lang.M("its %s was made for student %s", "其中的 %s 是为学号 %s 生成的")
)

// owners gives the student for whom each fingerprint is made, or "" where several have it.
func (c *collector) owners(numbers []string) map[uint64]string {
	owners := map[uint64]string{}
	for _, number := range numbers {
		for _, fingerprint := range c.fingerprintsFor(number) {
			if earlier, seen := owners[fingerprint]; seen && earlier != number {
				owners[fingerprint] = ""
			} else {
				owners[fingerprint] = number
			}
		}
	}
	return owners
}

func (c *collector) fingerprintsFor(number string) (fingerprints []uint64) {
	c.stopped = cmp.Or(c.stopped, c.Pause())
	if c.stopped != nil {
		return nil
	}
	files := c.exercise.For(homework.Student{Number: number}).Files()
	for name := range c.fingerprinters {
		fingerprints = append(fingerprints, c.fingerprintOf(name, files[name]))
	}
	return fingerprints
}

func (r *Row) varied() []*node { return r.ranked(func(n *node) bool { return n.fingerprint != 0 }) }

// ownerOfObjects gives the roster's student for whom a row's objects were made, or "".
func (c *collector) ownerOfObjects(r *Row) (number string) {
	if c.enrolledOwners == nil && len(r.varied()) > 0 {
		var numbers []string
		for _, s := range c.register.students {
			numbers = append(numbers, s.Number)
		}
		c.enrolledOwners = c.owners(numbers)
	}
	for _, file := range r.varied() {
		number = cmp.Or(number, c.enrolledOwners[file.fingerprint])
	}
	return number
}

// trySecret gives an error if the secret cannot be the class's, and a warning if it is in doubt.
func (c *collector) trySecret(rows []*Row) (warning, err *homework.Phrase) {
	var numbers []string
	var misfits []*Row
	compared := 0
	for _, r := range rows {
		if r.Number != "" {
			numbers = append(numbers, r.Number)
		}
		if files := r.varied(); r.Number != "" && len(files) > 0 {
			compared++
			if own := c.fingerprintsFor(r.Number); !slices.ContainsFunc(files, func(n *node) bool { return slices.Contains(own, n.fingerprint) }) {
				misfits = append(misfits, r)
			}
		}
	}
	if len(misfits) == 0 {
		return nil, nil
	}
	// Objects that match a classmate's show that the secret is right.
	owners, unexplained, variants := c.owners(numbers), 0, map[uint64]bool{}
	for _, r := range misfits {
		files := r.varied()
		if i := slices.IndexFunc(files, func(n *node) bool { return owners[n.fingerprint] != "" }); i >= 0 {
			r.note(msgOthersObjects, files[i].exerciseName, owners[files[i].fingerprint])
		} else {
			unexplained++
			variants[files[0].fingerprint] = true
			if c.exercise.Secret == "" {
				r.note(msgMadeOtherwise, files[0].exerciseName)
			}
		}
	}
	switch isGiven := c.exercise.Secret != ""; {
	case unexplained == compared && len(variants) > 1 && isGiven:
		return nil, homework.Say(msgSecretWrong, compared)
	case unexplained == compared && len(variants) > 1:
		return nil, homework.Say(msgSecretMissing)
	case 2*unexplained > compared && isGiven:
		return homework.Say(msgSecretDoubtful, unexplained, compared), nil
	}
	return nil, nil
}
