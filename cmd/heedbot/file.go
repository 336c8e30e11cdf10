package main

import (
	"bytes"
	"io"
	"os"
)

// writeFile renders first, so that a failure leaves an earlier file as it was.
func writeFile(path string, render func(io.Writer) error) error {
	var whole bytes.Buffer
	if err := render(&whole); err != nil {
		return err
	}
	return os.WriteFile(path, whole.Bytes(), 0o644)
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
