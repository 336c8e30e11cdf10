package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/control"
	"github.com/heedbot/heedbot/storage"
)

type folder = *control.Folder

// dataFlag is --data and --config, for the commands that take several shards.
type dataFlag struct {
	dirs   []string
	config string
	cmd    *cobra.Command
}

func (d *dataFlag) add(cmd *cobra.Command) {
	d.cmd = cmd
	cmd.Flags().StringArrayVar(&d.dirs, "data", nil, "data `folder`; may be repeated (default: the config's, else $HEEDBOT_DATA, else ./heedbot-data)")
	_ = cmd.MarkFlagDirname("data") // It fails only for an unknown flag.
	configFlag(cmd, &d.config, "use the data folder of this config `file`")
}

// resolve returns the folders that the flags name, or else the one in which a crawl with the config would keep its store.
func (d dataFlag) resolve() ([]string, error) {
	var configured string
	var cluster config.Cluster
	if d.config != "" {
		var err error
		configured, cluster, err = config.Outline(d.config)
		if err != nil {
			return nil, usageError{err}
		}
	}
	var dirs []string
	for _, dir := range d.dirs {
		dirs = append(dirs, dataFolder(dir, configured))
	}
	if len(dirs) > 0 {
		return dirs, nil
	}
	// On a worker's machine, this is that worker's folder.
	dir := dataFolder("", configured)
	if _, err := os.Stat(dir); cluster.Shards > 1 && errors.Is(err, fs.ErrNotExist) {
		return nil, usagef("%s does not exist, and the %d shards of %s each have a folder of their own; name each with --data", dir, cluster.Shards, d.config)
	}
	return []string{dir}, nil
}

// read calls use with folders whose reads go on past damage. It fails at the end if they have met any.
func (d dataFlag) read(use func([]folder) error) error {
	return d.with(storage.Open, func(folders []folder) error {
		err := use(folders)
		damage := reportDamage(d.cmd, folders...)
		if damage != nil && errors.Is(err, syscall.EPIPE) {
			return damage // A closed pipe would end the command with success.
		}
		return errors.Join(err, damage)
	})
}

// change only warns of damage that has not stood in the way of the change itself.
func (d dataFlag) change(use func([]folder) error) error {
	return d.with(storage.Edit, func(folders []folder) error {
		err := use(folders)
		if damage := reportDamage(d.cmd, folders...); damage != nil {
			logsOf(d.cmd).log.Warn(damage.Error())
		}
		return err
	})
}

// with opens every folder before it calls use, so that a mistyped one leaves no half of a result.
func (d dataFlag) with(open func(string) (*storage.Store, error), use func([]folder) error) (err error) {
	dirs, err := d.resolve()
	if err != nil {
		return err
	}
	var folders []folder
	for _, dir := range dirs {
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
	if err := warnOfMissingShards(d.cmd, folders); err != nil {
		return err
	}
	return use(folders)
}

// reportDamage returns an error if anything in the folders could not be read, and names each such part.
func reportDamage(cmd *cobra.Command, folders ...folder) (err error) {
	for _, f := range folders {
		damage := f.Damage()
		if damage == nil {
			continue
		}
		// The error itself names only the first few.
		if len(damage.Parts) > 1 {
			for _, part := range damage.Parts {
				logsOf(cmd).log.Warn("cannot read " + part)
			}
		}
		err = errors.Join(err, damage)
	}
	return err
}

func isDamaged(f folder) bool { return f.Damage() != nil }

func readers(folders []folder) []storage.Reader {
	list := make([]storage.Reader, len(folders))
	for i, f := range folders {
		list[i] = f
	}
	return list
}
