package worker

import (
	"cmp"
	"debug/elf"
	"fmt"
	"path/filepath"
	"time"

	"github.com/prometheus/procfs"
)

// state is what a child is doing. A later one outweighs an earlier one.
type state uint8

const (
	asleep state = iota
	busy         // running, waiting for a processor, or paging
	halted
)

type usage struct {
	cpu    time.Duration
	memory int
	state  state
}

// meter reads what a child uses from /proc.
type meter struct {
	pid        int
	wholeGroup bool
}

func (m meter) read() usage {
	const tick = 10 * time.Millisecond // Linux reports times in these on every architecture.
	var procs procfs.Procs
	if m.wholeGroup {
		procs, _ = procfs.AllProcs()
	} else if proc, err := procfs.NewProc(m.pid); err == nil {
		procs = procfs.Procs{proc}
	}
	var u usage
	for _, proc := range procs {
		stat, err := proc.Stat()
		if err != nil || stat.PGRP != m.pid {
			continue
		}
		u.cpu += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * tick
		u.memory += stat.ResidentMemory()
		u.state = max(u.state, stateOf(stat))
		if u.state > asleep {
			continue
		}
		threads, _ := procfs.AllThreads(proc.PID)
		for _, thread := range threads {
			if stat, err := thread.Stat(); err == nil {
				u.state = max(u.state, stateOf(stat))
			}
		}
	}
	return u
}

func stateOf(stat procfs.ProcStat) state {
	switch stat.State {
	case "R", "D":
		return busy
	case "T", "t":
		return halted
	}
	return asleep
}

// MapLibraries notes where the child has its libraries now, for Locate.
func (p *Process[Request, Reply]) MapLibraries() {
	if proc, err := procfs.NewProc(p.meter.pid); err == nil {
		p.mapped, _ = proc.ProcMaps()
	}
}

// GeneratedCode is the place of an address that is in no library.
const GeneratedCode = "generated code"

// Locate names an address of the child in a way that is the same from run to
// run, and if the library has its symbols, from build to build.
func (p *Process[Request, Reply]) Locate(address uintptr) string {
	for _, m := range p.mapped {
		if address >= m.StartAddr && address < m.EndAddr && m.Inode != 0 {
			offset := uint64(address-m.StartAddr) + uint64(m.Offset)
			return filepath.Base(m.Pathname) + "+" + cmp.Or(functionAt(m.Pathname, offset), fmt.Sprintf("%#x", offset))
		}
	}
	return GeneratedCode
}

// functionAt returns the function at an offset in a library, or "".
func functionAt(path string, offset uint64) string {
	library, err := elf.Open(path)
	if err != nil {
		return ""
	}
	defer library.Close()
	symbols, _ := library.Symbols()
	for _, segment := range library.Progs {
		if segment.Type != elf.PT_LOAD || offset-segment.Off >= segment.Filesz {
			continue
		}
		for _, s := range symbols {
			if elf.ST_TYPE(s.Info) == elf.STT_FUNC && offset-segment.Off+segment.Vaddr-s.Value < s.Size {
				return s.Name
			}
		}
	}
	return ""
}
