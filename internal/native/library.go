// Package native holds what the bindings to drivers share: calling a C library
// without cgo, and choosing a device.
package native

import (
	"fmt"
	"reflect"

	"github.com/ebitengine/purego"
)

// Lookup returns the address of a function, or zero.
type Lookup func(name string) uintptr

// Open returns the Lookup for a shared library.
func Open(name string) (Lookup, error) {
	library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, fmt.Errorf("cannot load %w", err)
	}
	return func(name string) uintptr {
		address, _ := purego.Dlsym(library, name)
		return address
	}, nil
}

// Bind fills in a struct of functions, each named as in C less the prefix. Those
// that are not found stay nil.
func Bind[Functions any](prefix string, find Lookup) *Functions {
	functions := new(Functions)
	for field, value := range reflect.ValueOf(functions).Elem().Fields() {
		if address := find(prefix + field.Name); address != 0 {
			purego.RegisterFunc(value.Addr().Interface(), address)
		}
	}
	return functions
}

// CString returns a copy of text that ends in a zero byte.
func CString(text string) *byte { return &append([]byte(text), 0)[0] }
