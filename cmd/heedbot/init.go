package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
)

func newInit() *cobra.Command {
	var contact string
	var seeds []string
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented starter config",
		Long:  "Write a commented starter config to FILE (default heedbot.yaml; - for standard output).\nAn existing file is never overwritten.",
		Example: `  heedbot init
  heedbot init docs.yaml --contact you@example.org --seed https://example.org/docs/`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := config.Starter(contact, seeds)
			if err != nil {
				return usageError{err}
			}
			file := "heedbot.yaml"
			if len(args) > 0 {
				file = args[0]
			}
			if file == "-" {
				_, err := io.WriteString(cmd.OutOrStdout(), text)
				return err
			}
			if err := writeNew(file, text); err != nil {
				return err
			}
			console.NewPrinter(cmd.ErrOrStderr()).Printf("Wrote %s. Check its contact and seeds, then run:\n  heedbot crawl %s\n", file, console.ShellWord(file))
			return nil
		},
	}
	cmd.Flags().StringVar(&contact, "contact", config.PlaceholderContact, "email `address` or URL where site owners reach you")
	cmd.Flags().StringArrayVar(&seeds, "seed", []string{"https://example.org/"}, "a `URL` to start from; may be repeated")
	return cmd
}

func writeNew(file, text string) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return usagef("%s already exists, and was left as it is; give another name, as in: heedbot init other.yaml", file)
	}
	if err != nil {
		return fmt.Errorf("%w; give a file name in a folder that you can write to", err)
	}
	_, err = f.WriteString(text)
	err = errors.Join(err, f.Close())
	if err != nil {
		return errors.Join(err, os.Remove(file))
	}
	return nil
}
