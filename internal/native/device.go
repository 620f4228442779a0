package native

import (
	"fmt"
	"strconv"
	"strings"
)

// ChooseDevice returns the index of the first of the hardware devices that wanted
// stands for: it is that index, or else a part of the name.
func ChooseDevice(wanted string, names []string) (int, error) {
	number, notNumber := strconv.Atoi(wanted)
	for i, name := range names {
		if notNumber == nil && i == number || notNumber != nil && strings.Contains(strings.ToLower(name), strings.ToLower(wanted)) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("no hardware device matches %q; there are %d: %s", wanted, len(names), strings.Join(names, ", "))
}
