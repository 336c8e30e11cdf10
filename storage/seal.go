package storage

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"
)

// A seal precedes each value: a mark, then a checksum of the bucket's name, the key and the value.
// It tells a record that has changed on disk, and the bucket of one that is found astray.
const (
	sealMark  = 0xff
	sealBytes = 1 + 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (k *kind) checksum(key, value []byte) uint32 {
	// The key's length counts too, or a byte could pass from the key to the value unseen.
	sum := crc32.Update(uint32(len(key)), castagnoli, k.name)
	sum = crc32.Update(sum, castagnoli, key)
	return crc32.Update(sum, castagnoli, value)
}

func (k *kind) seal(key, value []byte) []byte {
	sealed := make([]byte, 0, sealBytes+len(value))
	sealed = append(sealed, sealMark)
	sealed = binary.BigEndian.AppendUint32(sealed, k.checksum(key, value))
	return append(sealed, value...)
}

// unseal returns the value within a stored one, and reports whether its seal holds.
func (k *kind) unseal(key, stored []byte) ([]byte, bool) {
	if len(stored) < sealBytes || stored[0] != sealMark {
		return nil, false
	}
	value := stored[sealBytes:]
	return value, binary.BigEndian.Uint32(stored[1:]) == k.checksum(key, value)
}

// looksSealed tells a seal, even one whose mark has a wrong bit, from the start of any value of format 1.
func looksSealed(stored []byte) bool {
	return len(stored) >= sealBytes && bits.OnesCount8(stored[0]) >= 7
}
