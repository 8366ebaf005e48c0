package main

import (
	"os"
	"path/filepath"
	"testing"

	"glasslink/internal/toolchain/host"
)

func TestLessonSaysByItsStatusWhetherALessonHolds(t *testing.T) {
	t.Setenv("GLASSLINK_PACK", "")
	for text, want := range map[string]int{"```console\n$ echo yes\nyes\n```": 0, "```console\n$ echo yes\nno\n```": 1} {
		dir := t.TempDir()
		if status := lessonCommand([]string{dir}); status != 2 {
			t.Errorf("an empty folder gives %d", status)
		}
		for name, content := range map[string]string{"example.toml": "version = 1", "lesson.en.md": text} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if status := lessonCommand([]string{dir}); status != want {
			t.Errorf("%q gives %d, want %d", text, status, want)
		}
	}
}

func TestALessonThatDoesNotMarkItsNeedOfAPackStillHolds(t *testing.T) {
	const packDir = "../../build/pack"
	if _, err := host.MakePack(packDir); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, content := range map[string]string{"example.toml": "version = 1", "lesson.en.md": "```console\n$ ar rcs empty.a\n```"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if with, without := lessonCommand([]string{"--pack", packDir, dir}), lessonCommand([]string{"--pack=", dir}); with != 0 || without != 1 {
		t.Errorf("the status is %d with a pack and %d without", with, without)
	}
}
