package load

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	fuzzHeader = "go test fuzz "
	fuzzTest   = "FuzzUnroll"
)

// FuzzInput is the error for a file that Go saved for FuzzUnroll. It holds no
// shader, but the choices that make one for some target.
type FuzzInput struct {
	Name string
	Data []byte
}

func (e *FuzzInput) Error() string {
	return e.Name + " is an input of " + fuzzTest + `; "unrollfuzz export" makes a shader_test of it`
}

var (
	fuzzFile   = regexp.MustCompile(`^` + fuzzHeader + `v1\s+\[\]byte\((.*)\)\s*$`)
	fuzzFolder = regexp.MustCompile(`^Fuzz[A-Z]\w*$`)
)

// readFuzzInput returns a *FuzzInput, or else why the file is not one.
func readFuzzInput(name, text string) error {
	// The file does not say whose it is, but Go keeps it in a folder named for the test.
	path, _ := filepath.Abs(name)
	if folder := filepath.Base(filepath.Dir(path)); fuzzFolder.MatchString(folder) && folder != fuzzTest {
		return fmt.Errorf("%s is an input of %s, not of %s; run it with go test -run %s/%s", name, folder, fuzzTest, folder, filepath.Base(name))
	}
	if match := fuzzFile.FindStringSubmatch(text); match != nil {
		if data, err := strconv.Unquote(strings.TrimSpace(match[1])); err == nil {
			return &FuzzInput{name, []byte(data)}
		}
	}
	return fmt.Errorf(`%s is damaged, or not an input of %s, which has the line "%sv1" and then one []byte("...")`, name, fuzzTest, fuzzHeader)
}
