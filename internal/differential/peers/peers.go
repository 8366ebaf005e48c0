// Package peers installs the other linkers that glasslink is measured and compared with. Debian's lld and mold
// are years old, so these come from conda-forge.
package peers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Install puts lld 22 and mold 2.40 under dir, unless they are there already, and gives their paths.
func Install(dir string) (lld, mold string, err error) {
	prefix, err := filepath.Abs(filepath.Join(dir, "peers"))
	if err != nil {
		return "", "", err
	}
	lld, mold = filepath.Join(prefix, "bin/ld.lld"), filepath.Join(prefix, "bin/mold")
	if _, err := os.Stat(mold); err == nil {
		return lld, mold, nil
	}
	output, err := exec.Command("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "lld=22", "mold=2.40").CombinedOutput()
	if err != nil {
		return "", "", fmt.Errorf("install micromamba, or put lld 22 at %s and mold 2.40 at %s: %w\n%s", lld, mold, err, output)
	}
	return lld, mold, nil
}
