package homework

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// ReadFolder reads the exercise at the top of a file system.
func ReadFolder(folder fs.FS) (*Exercise, error) {
	x, _, err := ReadFolderWithout(folder, Private{})
	return x, err
}

// Read reads an exercise from its files, which may lie inside one wrapping folder.
// It links nothing: Grader.Pose finds the mistakes that take a link.
func Read(files map[string][]byte) (*Exercise, error) {
	x, _, err := ReadWithout(files, Private{})
	return x, err
}

// ReadFolderWithout is like ReadFolder, but also leaves out what private names, and returns which files it left out.
func ReadFolderWithout(folder fs.FS, private Private) (*Exercise, *Selection, error) {
	if _, err := fs.Stat(folder, ManifestName); err != nil {
		return nil, nil, errNoManifest
	}
	var names []string
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error { // the function returns no error
		switch {
		case err != nil: // unless the folder is left out, loading it reports the error
			names = append(names, name+"/")
		case entry.IsDir() && isClutter(name):
			names = append(names, name+"/")
			return fs.SkipDir
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	room := int64(maxExerciseBytes)
	return read(names, private, func(name string) ([]byte, error) {
		if dir, ok := strings.CutSuffix(name, "/"); ok {
			_, err := fs.ReadDir(folder, dir)
			return nil, err
		}
		info, err := fs.Stat(folder, name)
		if err != nil {
			return nil, err
		}
		if !info.Mode().IsRegular() {
			return nil, errNotAFile
		}
		room -= info.Size()
		if room < 0 {
			return nil, Say(lang.M("an exercise's files may take %d MiB at most", "一个练习的文件最多只能占 %d MiB"), maxExerciseBytes>>20)
		}
		return fs.ReadFile(folder, name)
	})
}

// ReadWithout is like Read, but also leaves out what private names, and returns which files it left out.
func ReadWithout(files map[string][]byte, private Private) (*Exercise, *Selection, error) {
	folder, ok := manifestFolder(slices.Collect(maps.Keys(files)))
	if !ok {
		return nil, nil, errNoManifest
	}
	var names []string
	for name := range files {
		if name, inside := strings.CutPrefix(name, folder); inside {
			names = append(names, name)
		}
	}
	return read(names, private, func(name string) ([]byte, error) { return files[folder+name], nil })
}

var (
	errNoManifest = Say(lang.M("there is no exercise.toml, so this is not an exercise", "没有 exercise.toml，因此这不是一个练习"))
	errNotAFile   = Say(lang.M("not a plain file", "不是普通文件"))
)

// read makes an exercise of the files that students may have. It loads none that its name rules
// out, since a class's work can be far larger than an exercise.
func read(names []string, private Private, load func(name string) ([]byte, error)) (*Exercise, *Selection, error) {
	slices.Sort(names)
	optional := func(name string) ([]byte, error) {
		if !slices.Contains(names, name) {
			return nil, nil
		}
		return load(name)
	}
	manifest, err := load(ManifestName)
	if err != nil {
		return nil, nil, err
	}
	t, err := readTOML(ManifestName, manifest)
	if err != nil {
		return nil, nil, err
	}
	secret, err := optional(SecretName)
	if err == nil {
		private, err = private.withListed(optional)
	}
	if err != nil {
		return nil, nil, err
	}
	private.Contents = append(private.Contents, secret)

	s := newSelection(names, t.values, private)
	s.leaveOutByName()
	for _, name := range s.remaining() {
		data, err := load(name)
		switch {
		case errors.Is(err, errNotAFile):
			s.reasons[name] = errNotAFile
		case err != nil:
			return nil, nil, err
		default:
			s.files[name] = data
		}
	}
	x := &Exercise{files: maps.Clone(s.files), Secret: strings.TrimSpace(Text(secret))}
	if err := x.readAssignment(); err != nil {
		return nil, s, err
	}
	x.readManifest(t)
	if t.mistake != nil {
		return nil, s, t.mistake
	}
	s.leaveOutByContent(x)
	maps.DeleteFunc(x.files, func(name string, _ []byte) bool { return s.reasons[name] != nil })
	for _, name := range s.remaining() {
		if !fs.ValidPath(strings.ToValidUTF8(name, "_")) || strings.Contains(name, `\`) {
			return nil, s, InFile(name, errOutside)
		}
	}
	return x, s, nil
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
