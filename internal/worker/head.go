package worker

import "sync"

// headSize is how much a Head keeps by default.
const headSize = 16 << 10

// Head keeps the start of what is written to it, so that a program that prints
// for ever costs no memory.
type Head struct {
	Size int // zero for a default that suits messages

	mu   sync.Mutex
	kept []byte
}

func (h *Head) Write(data []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.kept = append(h.kept, data[:min(len(data), max(h.Size, headSize)-len(h.kept))]...)
	return len(data), nil
}

// Reset forgets what was written.
func (h *Head) Reset() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.kept = h.kept[:0]
}

func (h *Head) String() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return string(h.kept)
}
