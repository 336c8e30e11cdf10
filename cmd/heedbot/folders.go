package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/storage"
)

// A folder is a data folder that is open for reading.
type folder struct {
	storage.Reader
	dir     string
	running bool
}

// dataFlag is --data for the commands that only read, and so take several shards.
type dataFlag []string

func (d *dataFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(d), "data", nil, "data `folder`; may be repeated (default: $HEEDBOT_DATA, else ./heedbot-data)")
	_ = cmd.MarkFlagDirname("data") // the flag exists
}

// read opens every folder before it calls use, so that a mistyped one leaves no half of a result.
func (d dataFlag) read(use func([]folder) error) (err error) {
	if len(d) == 0 {
		d = dataFlag{""}
	}
	var folders []folder
	for _, dir := range d {
		dir = dataFolder(dir, "")
		if slices.ContainsFunc(folders, func(f folder) bool { return sameFile(f.dir, dir) }) {
			continue
		}
		store, openErr := storage.Open(dir)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, store.Close()) }()
		folders = append(folders, folder{Reader: store, dir: dir})
	}
	return use(folders)
}

func readers(folders []folder) []storage.Reader {
	list := make([]storage.Reader, len(folders))
	for i, f := range folders {
		list[i] = f.Reader
	}
	return list
}
