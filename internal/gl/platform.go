package gl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/unrollfuzz/unrollfuzz/internal/native"
)

// platform makes contexts.
type platform interface {
	// newContext makes a core 3.2 or a compatibility context, and returns the
	// function that makes it current, or nil.
	newContext(core bool) (makeCurrent func() bool)
	function(name string) uintptr
}

// The constants are from Khronos's egl.xml.
const (
	eglNone                = 0x3038
	eglExtensions          = 0x3055
	eglContextMajorVersion = 0x3098
	eglOpenGLAPI           = 0x30A2
	eglContextMinorVersion = 0x30FB
	eglContextProfileMask  = 0x30FD
	eglPlatformDevice      = 0x313F
	eglPlatformSurfaceless = 0x31DD
	eglCoreProfileBit      = 1
)

type eglAPI struct {
	BindAPI               func(api enum) uint32
	CreateContext         func(display, config, share uintptr, attributes *int32) uintptr
	GetPlatformDisplayEXT func(platform enum, display uintptr, attributes *int32) uintptr
	Initialize            func(display uintptr, major, minor *int32) uint32
	MakeCurrent           func(display, draw, read, context uintptr) uint32
	QueryDevicesEXT       func(most int32, devices *uintptr, count *int32) uint32
	QueryDeviceStringEXT  func(device uintptr, name int32) string
}

type egl struct {
	*eglAPI
	find    native.Lookup
	display uintptr
}

func openEGL(library string) (*egl, error) {
	inLibrary, err := native.Open(library)
	if err != nil {
		return nil, err
	}
	loader := native.Bind[struct{ GetProcAddress func(name string) uintptr }]("egl", inLibrary)
	if loader.GetProcAddress == nil {
		return nil, fmt.Errorf("%s is not an EGL library", library)
	}
	e := &egl{eglAPI: native.Bind[eglAPI]("egl", loader.GetProcAddress), find: loader.GetProcAddress}
	if e.GetPlatformDisplayEXT == nil || e.Initialize == nil {
		return nil, fmt.Errorf("%s has no driver behind it", library)
	}
	return e, nil
}

func (e *egl) function(name string) uintptr { return e.find(name) }

func (e *egl) connect(kind enum, device uintptr) bool {
	e.display = e.GetPlatformDisplayEXT(kind, device, nil)
	return e.display != 0 && e.Initialize(e.display, nil, nil) != 0 && e.BindAPI(eglOpenGLAPI) != 0
}

func (e *egl) newContext(core bool) func() bool {
	attributes := []int32{eglNone}
	if core {
		attributes = []int32{eglContextMajorVersion, 3, eglContextMinorVersion, 2, eglContextProfileMask, eglCoreProfileBit, eglNone}
	}
	display := e.display
	context := e.CreateContext(display, 0, 0, &attributes[0])
	if context == 0 {
		return nil
	}
	return func() bool { return e.MakeCurrent(display, 0, 0, context) != 0 }
}

type device struct {
	handle uintptr
	name   string
}

// hardware lists the devices that are not software. A device's name comes from a context on it.
func (e *egl) hardware() []device {
	var handles [32]uintptr
	var count int32
	if e.QueryDevicesEXT == nil || e.QueryDevicesEXT(int32(len(handles)), &handles[0], &count) == 0 {
		return nil
	}
	var devices []device
	for _, handle := range handles[:count] {
		if strings.Contains(e.QueryDeviceStringEXT(handle, eglExtensions), "EGL_MESA_device_software") || !e.connect(eglPlatformDevice, handle) {
			continue
		}
		if makeCurrent := e.newContext(false); makeCurrent != nil && makeCurrent() {
			devices = append(devices, device{handle, native.Bind[api]("gl", e.find).GetString(glRenderer)})
			e.MakeCurrent(e.display, 0, 0, 0)
		}
	}
	return devices
}

// choose connects to the named hardware device, or with no name to Mesa's software driver.
func (e *egl) choose(name string) error {
	if name == "" {
		if !e.connect(eglPlatformSurfaceless, 0) {
			return errors.New("EGL has no surfaceless Mesa driver")
		}
		return nil
	}
	devices := e.hardware()
	var names []string
	for _, d := range devices {
		names = append(names, d.name)
	}
	i, err := native.ChooseDevice(name, names)
	if err == nil && !e.connect(eglPlatformDevice, devices[i].handle) {
		return fmt.Errorf("EGL cannot open %s", names[i])
	}
	return err
}

// The constants are from Mesa's GL/osmesa.h.
const (
	osmesaFormat       = 0x22
	osmesaProfile      = 0x33
	osmesaCoreProfile  = 0x34
	osmesaMajorVersion = 0x36
	osmesaMinorVersion = 0x37
	glUnsignedByte     = 0x1401
)

type osmesa struct {
	CreateContextAttribs func(attributes *int32, share uintptr) uintptr
	GetProcAddress       func(name string) uintptr
	MakeCurrent          func(context uintptr, buffer pointer, kind enum, width, height int32) bool
}

// osmesaWindow is a window that OSMesa insists on, and keeps a pointer to.
var osmesaWindow [4]byte

func openOSMesa(library string) (*osmesa, error) {
	inLibrary, err := native.Open(library)
	if err != nil {
		return nil, err
	}
	o := native.Bind[osmesa]("OSMesa", inLibrary)
	if o.CreateContextAttribs == nil {
		return nil, fmt.Errorf("%s is not OSMesa 11.2 or later", library)
	}
	return o, nil
}

func (o *osmesa) function(name string) uintptr { return o.GetProcAddress(name) }

func (o *osmesa) newContext(core bool) func() bool {
	attributes := []int32{osmesaFormat, glRGBA, 0}
	if core {
		attributes = []int32{osmesaFormat, glRGBA, osmesaProfile, osmesaCoreProfile, osmesaMajorVersion, 3, osmesaMinorVersion, 2, 0}
	}
	context := o.CreateContextAttribs(&attributes[0], 0)
	if context == 0 {
		return nil
	}
	return func() bool { return o.MakeCurrent(context, pointer(&osmesaWindow), glUnsignedByte, 1, 1) }
}
