package homework

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// ReadFolder reads the exercise at the top of a file system.
func ReadFolder(folder fs.FS) (*Exercise, error) {
	if _, err := fs.Stat(folder, ManifestName); err != nil {
		return nil, errNoManifest
	}
	files, room := map[string][]byte{}, int64(maxExerciseBytes)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && isPrivate(name+"/") {
			return fs.SkipDir
		}
		info, err := fs.Stat(folder, name)
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		if room -= info.Size(); room < 0 {
			return Say(lang.M("an exercise's files may take %d MiB at most", "一个练习的文件最多只能占 %d MiB"), maxExerciseBytes>>20)
		}
		files[name], err = fs.ReadFile(folder, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	return Read(files)
}

var errNoManifest = Say(lang.M("there is no exercise.toml, so this is not an exercise", "没有 exercise.toml，因此这不是一个练习"))

// isPrivate tells the names that students must not get: the solution, the secret, and the rosters,
// handouts and submissions that a teacher may keep beside them. A folder's name ends in a slash.
func isPrivate(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, SolutionName+"/") || strings.HasPrefix(name, SolutionName+"s/") ||
		strings.HasPrefix(name, SecretName) || name == AnswersName || hasSuffix(name, ".csv", ".xlsx", ".xls", ".zip", ".json") || isClutter(name)
}

// Read reads an exercise from its files, which may lie inside one wrapping folder.
// It links nothing: Grader.Pose finds the mistakes that take a link.
func Read(files map[string][]byte) (*Exercise, error) {
	folder, ok := manifestFolder(slices.Collect(maps.Keys(files)))
	if !ok {
		return nil, errNoManifest
	}
	x := &Exercise{files: map[string][]byte{}, Secret: strings.TrimSpace(Text(files[folder+SecretName]))}
	for name, data := range files {
		if name, inside := strings.CutPrefix(name, folder); inside && !isPrivate(name) {
			if !fs.ValidPath(name) || strings.Contains(name, `\`) {
				return nil, InFile(name, errOutside)
			}
			x.files[name] = data
		}
	}
	t, err := readTOML(ManifestName, x.files[ManifestName])
	if err != nil {
		return nil, err
	}
	if err := x.readAssignment(); err != nil {
		return nil, err
	}
	if x.readManifest(t); t.mistake != nil {
		return nil, t.mistake
	}
	return x, nil
}

var errOutside = Say(lang.M("the name leads outside its folder", "该名字指向其文件夹之外"))

// manifestFolder gives the outermost folder that holds a manifest, with its slash.
func manifestFolder(names []string) (folder string, found bool) {
	for _, name := range slices.Sorted(slices.Values(names)) {
		dir, ok := strings.CutSuffix(name, ManifestName)
		if ok && (dir == "" || strings.HasSuffix(dir, "/")) && !isClutter(name) && (!found || len(dir) < len(folder)) {
			folder, found = dir, true
		}
	}
	return folder, found
}
