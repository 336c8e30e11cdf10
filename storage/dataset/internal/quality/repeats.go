package quality

import "math/bits"

// A passage is a term, a line or a paragraph.
type passage struct {
	hash  uint64
	bytes int
}

// combine returns the hash of one passage followed by another.
func combine(first, second uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return (bits.RotateLeft64(first, 23) + second) * odd
}

// repeats counts the lines or paragraphs that have come before.
type repeats struct {
	seen                         map[uint64]bool
	all, repeated, repeatedBytes int
}

func (r *repeats) add(p passage) {
	if r.seen == nil {
		r.seen = map[uint64]bool{}
	}
	r.all++
	if r.seen[p.hash] {
		r.repeated++
		r.repeatedBytes += p.bytes
	}
	r.seen[p.hash] = true
}
