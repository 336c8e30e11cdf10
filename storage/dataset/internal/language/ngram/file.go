package ngram

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"
)

// A file is gzipped. It holds the length of its header, the header as JSON,
// and then these columns, little-endian, because like values compress best together:
//
//	each node's last symbol        uint16
//	each node's number of children uint16
//	each node's number of weights  uint8
//	each weight's profile          uint8
//	each weight's steps            int8
type header struct {
	Profiles       []Profile
	Nodes, Weights int
}

// Write stores a table. A profile that weighs an n-gram must also weigh each
// of its beginnings. The same arguments always give the same bytes.
func Write(w io.Writer, profiles []Profile, weights map[string][]Weight) error {
	if len(profiles) >= MaxProfiles {
		return fmt.Errorf("%d profiles are too many for one table", len(profiles))
	}
	grams := append([]string{""}, slices.SortedFunc(maps.Keys(weights), breadthFirst)...)
	children := map[string]uint16{}
	for _, gram := range grams[1:] {
		last, size := utf8.DecodeLastRuneInString(gram)
		parent := gram[:len(gram)-size]
		if _, found := weights[parent]; parent != "" && !found || last >= 0xffff {
			return fmt.Errorf("the n-gram %q has no place in the trie", gram)
		}
		children[parent]++
	}
	var symbols, childCounts, weightCounts, owners, steps []byte
	for _, gram := range grams {
		last, _ := utf8.DecodeLastRuneInString(gram)
		symbols = binary.LittleEndian.AppendUint16(symbols, uint16(last))
		childCounts = binary.LittleEndian.AppendUint16(childCounts, children[gram])
		weightCounts = append(weightCounts, uint8(len(weights[gram])))
		for _, weight := range weights[gram] {
			owners = append(owners, weight.Profile)
			steps = append(steps, byte(weight.Steps))
		}
	}
	head, err := json.Marshal(header{profiles, len(grams), len(steps)})
	if err != nil {
		return err
	}
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(head)))
	packed := gzip.NewWriter(w)
	_, err = packed.Write(slices.Concat(length, head, symbols, childCounts, weightCounts, owners, steps))
	return errors.Join(err, packed.Close())
}

func breadthFirst(a, b string) int {
	return cmp.Or(cmp.Compare(utf8.RuneCountInString(a), utf8.RuneCountInString(b)), cmp.Compare(a, b))
}

// Read loads a table that Write stored.
func Read(r io.Reader) (*Table, error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	var length uint32
	if err := binary.Read(unpacked, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(unpacked, text); err != nil {
		return nil, err
	}
	var head header
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, err
	}
	columns := make([]byte, 5*head.Nodes+2*head.Weights)
	if _, err := io.ReadFull(unpacked, columns); err != nil {
		return nil, err
	}
	return head.table(bytes.NewBuffer(columns)), nil
}

func (h header) table(columns *bytes.Buffer) *Table {
	t := &Table{
		Profiles: h.Profiles,
		symbols:  make([]uint16, h.Nodes),
		nodes:    make([]starts, h.Nodes+1),
		weights:  make([]Weight, h.Weights),
		rows:     map[uint32][]int16{},
	}
	symbols := columns.Next(2 * h.Nodes)
	childCounts := columns.Next(2 * h.Nodes)
	weightCounts := columns.Next(h.Nodes)
	t.nodes[0].firstChild = 1
	for n := range h.Nodes {
		t.symbols[n] = binary.LittleEndian.Uint16(symbols[2*n:])
		t.nodes[n+1].firstChild = t.nodes[n].firstChild + uint32(binary.LittleEndian.Uint16(childCounts[2*n:]))
		t.nodes[n+1].firstWeight = t.nodes[n].firstWeight + uint32(weightCounts[n])
	}
	owners := columns.Next(h.Weights)
	steps := columns.Next(h.Weights)
	for i := range t.weights {
		t.weights[i] = Weight{owners[i], int8(steps[i])}
	}
	t.addRows(0, make([]int16, len(h.Profiles)))
	return t
}
