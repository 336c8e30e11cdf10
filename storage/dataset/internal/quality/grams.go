package quality

import "math/bits"

const longestTopGram, longestGram = 4, 10

// gramBytes holds, by n, the bytes in the commonest n-gram. Above longestTopGram, it holds those in all repeats of n-grams.
type gramBytes [longestGram + 1]int

// A gram is a run of terms.
type gram struct {
	passage
	start int // the place of its first term
	// kind is the place, among its fellows, of the first gram that is the same. That one holds the count.
	kind, count int32
}

// measureGrams lengthens the grams a term at a time. It keeps only those that occur twice, since no other can grow into a repeat.
func measureGrams(terms []passage) (measured gramBytes) {
	grams := make([]gram, len(terms))
	for i, term := range terms {
		grams[i] = gram{passage: term, start: i}
	}
	table := make([]int32, tableSize(len(grams)))
	for n := 2; n <= longestGram; n++ {
		grams = lengthen(grams, terms, n)
		countKinds(grams, table[:tableSize(len(grams))])
		if n <= longestTopGram {
			measured[n] = commonestBytes(grams, n)
		} else {
			measured[n] = repeatedBytes(grams, n)
		}
		grams = withoutSingles(grams)
	}
	return measured
}

func lengthen(grams []gram, terms []passage, n int) []gram {
	for i, g := range grams {
		if g.start+n > len(terms) {
			return grams[:i]
		}
		last := terms[g.start+n-1]
		grams[i] = gram{passage: passage{combine(g.hash, last.hash), g.bytes + last.bytes}, start: g.start}
	}
	return grams
}

// tableSize returns a power of two that leaves a table at least half empty.
func tableSize(grams int) int { return 2 << bits.Len(uint(grams)) }

// countKinds finds the grams that are the same. It probes a table of its own,
// which holds their places plus 1, because a map would be the slowest part of the rules.
func countKinds(grams []gram, table []int32) {
	clear(table)
	last := len(table) - 1
	for i := range grams {
		hash := grams[i].hash
		slot := int(hash>>33) & last
		for table[slot] != 0 && grams[table[slot]-1].hash != hash {
			slot = (slot + 1) & last
		}
		if table[slot] == 0 {
			table[slot] = int32(i) + 1
		}
		grams[i].kind = table[slot] - 1
		grams[grams[i].kind].count++
	}
	for i := range grams {
		grams[i].count = grams[grams[i].kind].count
	}
}

func withoutSingles(grams []gram) []gram {
	kept := grams[:0]
	for _, g := range grams {
		if g.count > 1 {
			kept = append(kept, g)
		}
	}
	return kept
}

// commonestBytes returns the bytes in all uses of the commonest gram, with its spaces, or 0 if none is used twice.
func commonestBytes(grams []gram, n int) int {
	var commonest gram
	for _, g := range grams {
		if g.count > max(commonest.count, 1) && g.bytes > 0 {
			commonest = g
		}
	}
	return int(commonest.count) * (commonest.bytes + n - 1)
}

// repeatedBytes returns the bytes in the grams that have come before, and counts none twice.
func repeatedBytes(grams []gram, n int) (bytes int) {
	next := 0
	for i, g := range grams {
		if isRepeat := int(g.kind) < i; isRepeat && g.start >= next {
			bytes += g.bytes
			next = g.start + n
		}
	}
	return bytes
}
