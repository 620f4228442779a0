package vk

import "testing"

func TestHardwareRunsOnlyByName(t *testing.T) {
	software, hardware := []physicalDevice{{handle: 1}}, []physicalDevice{{handle: 2}, {handle: 3}}
	copy(hardware[0].name[:], "Adreno 1")
	copy(hardware[1].name[:], "NVIDIA H100")
	for name, want := range map[string]Handle{"": 1, "0": 2, "1": 3, "nvidia": 3, "100": 0, "mali": 0} {
		if got, err := choose(name, software, hardware); got.handle != want || (err != nil) != (want == 0) {
			t.Errorf("%q chose device %d, with the error %v", name, got.handle, err)
		}
	}
	if got, err := choose("", nil, hardware); err == nil {
		t.Errorf("with no software device, it fell back to device %d", got.handle)
	}
}
