//go:build !unix

package storage

import "io/fs"

func keepOwner(string, fs.FileInfo) {}
