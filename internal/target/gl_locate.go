package target

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/unrollfuzz/unrollfuzz/internal/gl"
)

// glRoute is one way to reach a driver.
type glRoute struct {
	gl.Open
	env []string
}

const mesaVendorFile = "share/glvnd/egl_vendor.d/50_mesa.json"

// glRoutes returns the ways to try, in order.
func glRoutes(prefix string, o Options) ([]glRoute, error) {
	env := []string{"MESA_SHADER_CACHE_DISABLE=true", "MESA_GLSL_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0", "mesa_glthread=false"}
	if o.Device == "" {
		env = append(env, softwareEnv(prefix, o.Driver)...)
	}
	routes := []glRoute{{gl.Open{Library: "libEGL.so.1"}, env}, {gl.Open{Library: "libOSMesa.so.8", OSMesa: true}, env}}
	if prefix != "" {
		if routes = routesUnder(prefix, env); len(routes) == 0 {
			return nil, &Unavailable{"there is no Mesa with EGL or OSMesa under " + prefix}
		}
	}
	if o.Device != "" {
		routes = slices.DeleteFunc(routes, func(r glRoute) bool { return r.OSMesa })
	}
	for i := range routes {
		routes[i].Device = o.Device
	}
	if len(routes) == 0 {
		return nil, &Unavailable{"--device needs EGL, and " + prefix + " has only OSMesa"}
	}
	return routes, nil
}

// softwareEnv keeps a program that uses EGL or GLX off the hardware.
func softwareEnv(prefix, driver string) []string {
	env := []string{"LIBGL_ALWAYS_SOFTWARE=true", "LP_NUM_THREADS=0", "__GLX_VENDOR_LIBRARY_NAME=mesa"}
	if driver != "" {
		env = append(env, "GALLIUM_DRIVER="+driver)
	}
	// Otherwise a hardware vendor's EGL may answer first.
	vendor := filepath.Join(cmp.Or(prefix, "/usr"), mesaVendorFile)
	if exists(vendor) && os.Getenv("__EGL_VENDOR_LIBRARY_FILENAMES")+os.Getenv("__EGL_VENDOR_LIBRARY_DIRS") == "" {
		env = append(env, "__EGL_VENDOR_LIBRARY_FILENAMES="+vendor)
	}
	return env
}

func routesUnder(prefix string, env []string) []glRoute {
	dirs := []string{filepath.Join(prefix, "lib"), filepath.Join(prefix, "lib64")}
	entries, _ := os.ReadDir(dirs[0])
	for _, entry := range entries {
		if matched, _ := filepath.Match("*-linux-*", entry.Name()); matched {
			dirs = append(dirs, filepath.Join(dirs[0], entry.Name()))
		}
	}
	var routes []glRoute
	for _, dir := range dirs {
		env := append(slices.Clip(env), "LD_LIBRARY_PATH="+dir+":"+cmp.Or(os.Getenv("LD_LIBRARY_PATH"), dir), "LIBGL_DRIVERS_PATH="+filepath.Join(dir, "dri"))
		switch vendor := filepath.Join(prefix, mesaVendorFile); {
		case exists(filepath.Join(dir, "libEGL_mesa.so.0")) && exists(vendor):
			routes = append(routes, glRoute{gl.Open{Library: "libEGL.so.1"}, append(slices.Clip(env), "__EGL_VENDOR_LIBRARY_FILENAMES="+vendor)})
		case exists(filepath.Join(dir, "libEGL.so.1")) && !exists(filepath.Join(dir, "libGLdispatch.so.0")):
			// Mesa's own libEGL. One from glvnd would find the system's Mesa.
			routes = append(routes, glRoute{gl.Open{Library: filepath.Join(dir, "libEGL.so.1")}, env})
		}
		for _, name := range []string{"libOSMesa.so.8", "libOSMesa32.so.8"} {
			if library := filepath.Join(dir, name); exists(library) {
				routes = append(routes, glRoute{gl.Open{Library: library, OSMesa: true}, env})
			}
		}
	}
	return routes
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
