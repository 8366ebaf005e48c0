package main

import "testing"

func TestAnOwnKeyReachesTheTeacherAndTheAutograderOnly(t *testing.T) {
	got := printed(t, t.TempDir(), `{
		glasslink new exercise later --from predict-no-answer && glasslink new exercise quiz --from choice-linking &&
		sed -i 's/^runtime = 64/&\nverdicts = false/' quiz/exercise.toml &&
		glasslink export --handout quiz && glasslink export --gradescope quiz; } > /dev/null 2>&1
		ls later/exercise.toml
		grep -c '^key = "C"' quiz/exercise.toml
		unzip -p quiz-handout.zip quiz/exercise.toml | grep -Ec '^(key|sealed|checks) '
		unzip -q quiz-autograder.zip 'exercise/*' && glasslink check exercise quiz/solution | head -1`)
	if want := "later/exercise.toml\n1\n0\nsolution: 3/3\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
