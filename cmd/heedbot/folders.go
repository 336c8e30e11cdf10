package main

import (
	"errors"
	"slices"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/control"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/storage"
)

type folder = *control.Folder

// dataFlag is --data for the commands that take several shards.
type dataFlag []string

func (d *dataFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(d), "data", nil, "data `folder`; may be repeated (default: $HEEDBOT_DATA, else ./heedbot-data)")
	_ = cmd.MarkFlagDirname("data") // It fails only for an unknown flag.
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
		if slices.ContainsFunc(folders, func(f folder) bool { return sameFile(f.Dir, dir) }) {
			continue
		}
		f, openErr := control.Open(dir, open)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, f.Close()) }()
		folders = append(folders, f)
	}
	return use(folders)
}

func readers(folders []folder) []storage.Reader {
	list := make([]storage.Reader, len(folders))
	for i, f := range folders {
		list[i] = f
	}
	return list
}
