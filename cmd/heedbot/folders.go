package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/storage"
)

// A holding is what the commands ask of a store.
type holding interface {
	storage.Reader
	Forget(storage.ForgetRequest) (storage.Forgotten, error)
	Takedowns() ([]storage.Takedown, error)
}

// A folder is an open data folder.
type folder struct {
	holding
	dir     string
	running bool
}

// dataFlag is --data for the commands that take several shards.
type dataFlag []string

func (d *dataFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(d), "data", nil, "data `folder`; may be repeated (default: $HEEDBOT_DATA, else ./heedbot-data)")
	_ = cmd.MarkFlagDirname("data") // the flag exists
}

func (d dataFlag) read(use func([]folder) error) error   { return d.with(storage.Open, use) }
func (d dataFlag) change(use func([]folder) error) error { return d.with(storage.Edit, use) }

// with opens every folder before it calls use, so that a mistyped one leaves no half of a result.
func (d dataFlag) with(open func(string) (*storage.Store, error), use func([]folder) error) (err error) {
	if len(d) == 0 {
		d = dataFlag{""}
	}
	var folders []folder
	for _, dir := range d {
		dir = dataFolder(dir, "")
		if slices.ContainsFunc(folders, func(f folder) bool { return sameFile(f.dir, dir) }) {
			continue
		}
		store, openErr := open(dir)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, store.Close()) }()
		folders = append(folders, folder{holding: store, dir: dir})
	}
	return use(folders)
}

func readers(folders []folder) []storage.Reader {
	list := make([]storage.Reader, len(folders))
	for i, f := range folders {
		list[i] = f.holding
	}
	return list
}
