package pdftest

import (
	"bytes"
	"crypto/md5"
	"crypto/rc4"
	"encoding/binary"
	"fmt"
	"slices"
)

// Encryption is revision 3 of the standard security handler (ISO 32000-1 §7.6.3), the simplest to write.
type Encryption struct {
	UserPassword  string // if it is empty, anyone can open the file
	OwnerPassword string // if it is empty, the user's stands in for it
	NoCopy        bool
}

const (
	fileID          = "0123456789abcdef"
	passwordPadding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"
)

// A cipher encrypts the strings and streams of one file. The zero value leaves them as they are.
type cipher struct {
	key        []byte
	dictionary string
}

func (e Encryption) cipher() cipher {
	permissions := int32(-4)
	if e.NoCopy {
		permissions &^= 0x10
	}
	if e.OwnerPassword == "" {
		e.OwnerPassword = e.UserPassword
	}
	owner := scramble(stretch(padded(e.OwnerPassword)), padded(e.UserPassword))
	key := stretch(slices.Concat(padded(e.UserPassword), owner, binary.LittleEndian.AppendUint32(nil, uint32(permissions)), []byte(fileID)))
	check := md5.Sum([]byte(passwordPadding + fileID))
	user := append(scramble(key, check[:]), make([]byte, 16)...)
	return cipher{key, fmt.Sprintf("<</Filter/Standard/V 2/R 3/Length 128/P %d/O<%x>/U<%x>>>", permissions, owner, user)}
}

func (c cipher) encrypt(object reference, data []byte) []byte {
	if c.key == nil {
		return data
	}
	key := md5.Sum(slices.Concat(c.key, []byte{byte(object), byte(object >> 8), byte(object >> 16), 0, 0}))
	return crypt(key[:], data)
}

func padded(password string) []byte { return []byte(password + passwordPadding)[:32] }

// stretch hashes data, and then the hash 50 times.
func stretch(data []byte) []byte {
	sum := md5.Sum(data)
	for range 50 {
		sum = md5.Sum(sum[:])
	}
	return sum[:]
}

// scramble encrypts data under 20 variants of a key.
func scramble(key, data []byte) []byte {
	for round := range byte(20) {
		variant := bytes.Clone(key)
		for i := range variant {
			variant[i] ^= round
		}
		data = crypt(variant, data)
	}
	return data
}

func crypt(key, data []byte) []byte {
	c, _ := rc4.NewCipher(key) // every key here has 16 bytes
	out := make([]byte, len(data))
	c.XORKeyStream(out, data)
	return out
}
