package load

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/corpus"
)

// Dir reads every file under dir that is not hidden, and returns an error for
// each that it could not. Of a corpus it takes the originals and the reproducers.
func Dir(dir string) (files []File, passedOver []error, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		hidden := path != dir && strings.HasPrefix(name, ".")
		if hidden && entry.IsDir() {
			return filepath.SkipDir
		}
		if hidden || entry.IsDir() || !corpus.IsSource(name) {
			return nil
		}
		if file, err := Path(path, Options{}); err != nil {
			passedOver = append(passedOver, err)
		} else {
			files = append(files, file)
		}
		return nil
	})
	return files, passedOver, err
}
