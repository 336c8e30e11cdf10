package dataset

import (
	"math"
	"unicode"

	"github.com/heedbot/heedbot/storage/dataset/internal/words"
)

// FineWeb's settings. Two texts that share 75% of their shingles match in some band about 3 times in 4.
const (
	shingleWords = 5
	bands        = 14
	bandRows     = 8
)

// Every hash here is fixed, so that the same input always keeps the same rows.
const (
	fnvOffset = 14695981039346656037
	fnvPrime  = 1099511628211
	golden    = 0x9e3779b97f4a7c15
)

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func hash(s string) uint64 {
	h := uint64(fnvOffset)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * fnvPrime
	}
	return mix(h)
}

var multipliers = func() (odd [bands * bandRows]uint64) {
	for i := range odd {
		odd[i] = mix(uint64(i+1)*golden) | 1
	}
	return odd
}()

// wordHashes ignores case and punctuation.
func wordHashes(text string) (hashes []uint64) {
	h := uint64(fnvOffset)
	end := func() {
		if h != fnvOffset {
			hashes = append(hashes, h)
			h = fnvOffset
		}
	}
	for _, r := range text {
		if !isWordRune(r) {
			end()
			continue
		}
		h = (h ^ uint64(unicode.ToLower(r))) * fnvPrime
		if words.Unspaced(r) {
			end()
		}
	}
	end()
	return hashes
}

func isWordRune(r rune) bool {
	const firstMark = 0x300
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r >= firstMark && unicode.IsMark(r)
}

func combine(hashes []uint64) (h uint64) {
	for _, x := range hashes {
		h = mix(h + x)
	}
	return h
}

// bandHashes returns a text's MinHash signature, with each band folded into one number.
func bandHashes(text string) (folded [bands]uint64) {
	hashes := wordHashes(text)
	if len(hashes) == 0 {
		hashes = []uint64{hash(text)}
	}
	shingles := make([]uint64, max(1, len(hashes)-shingleWords+1))
	for i := range shingles {
		shingles[i] = combine(hashes[i:min(len(hashes), i+shingleWords)])
	}
	var least [bands * bandRows]uint64
	for i, a := range multipliers {
		m := uint64(math.MaxUint64)
		for _, shingle := range shingles {
			m = min(m, shingle*a)
		}
		least[i] = m
	}
	for band := range folded {
		folded[band] = combine(least[band*bandRows : (band+1)*bandRows])
	}
	return folded
}
