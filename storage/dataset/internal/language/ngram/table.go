// Package ngram holds models of how languages spell their words. The detector
// reads them and the generator writes them, so both spell words alike.
package ngram

import "slices"

const (
	// Order is the length of the longest n-gram.
	Order = 5
	// Edge stands before and after each word, and counts as a symbol of an n-gram.
	Edge = ' '
	// Unit is the number of steps of a weight in one nat.
	Unit = 8
	// Floor is the log probability, in nats, of a letter that a language never uses.
	Floor = -13
	// MaxProfiles is the most profiles that one table holds.
	MaxProfiles = 256
)

// A Profile describes one of a table's models.
type Profile struct {
	// Code names the language. It is empty for a decoy: a language that is
	// modelled only so that it is not taken for its neighbour.
	Code string
	// Small says that the model was made from a few pages of text.
	Small bool
	// Cost is the mean of a symbol's negative log probability in the language's own text, in nats.
	Cost float64
}

// A Weight is what one n-gram adds to a word's log probability under one profile.
type Weight struct {
	Profile uint8
	Steps   int8
}

// A Table holds the models of the languages that share a script, as one trie
// of n-grams. It is safe for concurrent use.
type Table struct {
	Profiles []Profile

	// Nodes are numbered breadth first from the root, 0, and siblings are sorted by their symbols.
	nodes   []starts
	symbols []uint16
	weights []Weight

	// rows spares Weigh most of its additions. For each node that many profiles
	// share, it holds every profile's sum of the weights from the root to there.
	rows map[uint32][]int16
}

// starts says where a node's children and weights begin. They end where the next node's begin.
type starts struct {
	firstChild, firstWeight uint32
}

// Sums holds a total of steps for each profile.
type Sums [MaxProfiles]int32

// Weigh sets sums to the log probability of a folded word under each profile,
// and returns the number of symbols that were predicted: the letters and the word's end.
func (t *Table) Weigh(word string, sums *Sums) int {
	padded := append(make([]uint16, 0, 32), Edge)
	for _, r := range word {
		padded = append(padded, uint16(min(r, 0xffff)))
	}
	symbols := len(padded)
	padded = append(padded, Edge)
	for p := range t.Profiles {
		sums[p] = int32(symbols * Floor * Unit)
	}
	for start := range symbols {
		t.addPrefixes(padded[start:], sums)
	}
	return symbols
}

// addPrefixes adds the weights of every n-gram with which the symbols begin.
func (t *Table) addPrefixes(symbols []uint16, sums *Sums) {
	var node, lastShared uint32
	for _, symbol := range symbols {
		first, end := t.nodes[node].firstChild, t.nodes[node+1].firstChild
		place, found := slices.BinarySearch(t.symbols[first:end], symbol)
		if !found {
			break
		}
		node = first + uint32(place)
		if t.isShared(node) {
			lastShared = node
			continue
		}
		for _, w := range t.weightsOf(node) {
			sums[w.Profile] += int32(w.Steps)
		}
	}
	row := t.rows[lastShared]
	for p := range sums[:len(row)] {
		sums[p] += int32(row[p])
	}
}

func (t *Table) weightsOf(node uint32) []Weight {
	return t.weights[t.nodes[node].firstWeight:t.nodes[node+1].firstWeight]
}

// isShared reports whether a node has a row. If it has, so has its parent,
// because a profile that weighs an n-gram weighs its beginning too.
func (t *Table) isShared(node uint32) bool {
	const leastWeights = 24
	return len(t.weightsOf(node)) >= leastWeights
}

// addRows makes the rows of the shared nodes below a node.
func (t *Table) addRows(node uint32, row []int16) {
	for child := t.nodes[node].firstChild; child < t.nodes[node+1].firstChild; child++ {
		if !t.isShared(child) {
			continue
		}
		t.rows[child] = slices.Clone(row)
		for _, w := range t.weightsOf(child) {
			t.rows[child][w.Profile] += int16(w.Steps)
		}
		t.addRows(child, t.rows[child])
	}
}
