package main

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/keyfile"
	"github.com/heedbot/heedbot/crawler"
)

func newKey() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "key",
		Short: "Make a key that signs requests or datasets, and the directory that vouches for it",
		Long: `Make a key that signs requests or datasets, and the directory that vouches for it.

With "identity" in its config, a crawl signs every request by Web Bot Auth.
Sites check the signature against the key directory that you serve.
"export --sign" signs a dataset, and "verify --key" checks it with the public key.`,
		Example: `  heedbot key new bot.pem
  heedbot key directory bot.pem --url https://bot.example`,
		// Without these two, cobra answers an unknown verb with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newKeyNew(), newKeyPublic(), newKeyDirectory())
	return cmd
}

func newKeyNew() *cobra.Command {
	return &cobra.Command{
		Use:     "new FILE",
		Short:   "Write a new private key",
		Long:    "Write a new Ed25519 private key to FILE, as PKCS#8 PEM that only you can read.\nAn existing file is never overwritten.",
		Example: "  heedbot key new bot.pem",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file := args[0]
			if file == "-" {
				return usagef("a private key is never printed; give a file name, as in: heedbot key new bot.pem")
			}
			err := keyfile.Create(file)
			if errors.Is(err, fs.ErrExist) {
				return usagef("%s already exists, and was left as it is; give another name", file)
			}
			if err != nil {
				return fmt.Errorf("%w; give a file name in a folder that you can write to", err)
			}
			console.NewPrinter(cmd.ErrOrStderr()).Printf(
				"Wrote %s. Keep it secret, and name it in your config as identity.key, or give it to export --sign.\nTo see what your site must serve for it, run:\n  heedbot key directory %s --url https://YOUR-SITE\n",
				file, console.ShellWord(file))
			return nil
		},
	}
}

func newKeyPublic() *cobra.Command {
	return &cobra.Command{
		Use:     "public FILE",
		Short:   "Print a private key's public key, as PEM",
		Example: "  heedbot key public bot.pem > bot.pub",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			key, err := keyfile.Read(args[0])
			if err != nil {
				return usageError{err}
			}
			_, err = cmd.OutOrStdout().Write(keyfile.PublicPEM(key))
			return err
		},
	}
}

const maxDirectoryDays = 3650

type directoryOptions struct {
	url, format string
	days        int
}

func newKeyDirectory() *cobra.Command {
	var o directoryOptions
	cmd := &cobra.Command{
		Use:   "directory FILE... --url URL",
		Short: "Print the key directory, and the signed headers to serve it with",
		Long: `Print the key directory, and the signed headers to serve it with.

The headers sign the directory's exact bytes, which end without a newline, and
they expire: run this again before then. It prints nothing secret.
While one key replaces another, name both files.`,
		Example: `  heedbot key directory bot.pem --url https://bot.example
  heedbot key directory bot.pem --url https://bot.example --format nginx > heedbot.conf`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error { return o.print(cmd, files) },
	}
	cmd.Flags().StringVar(&o.url, "url", "", "the https `URL` of the site that serves it, as in identity.url")
	cmd.Flags().IntVar(&o.days, "days", 90, "the headers expire after `N` days")
	cmd.Flags().StringVar(&o.format, "format", "http", "`what` to print: http (headers, a blank line, body), headers, body, nginx or caddy")
	// These fail only for a flag that is unknown, or has a completion already.
	_ = cmd.RegisterFlagCompletionFunc("url", cobra.NoFileCompletions)
	_ = cmd.RegisterFlagCompletionFunc("days", cobra.NoFileCompletions)
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(directoryFormatNames(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (o *directoryOptions) print(cmd *cobra.Command, files []string) error {
	if err := o.validate(); err != nil {
		return err
	}
	var keys []ed25519.PrivateKey
	for _, file := range files {
		key, err := keyfile.Read(file)
		if err != nil {
			return usageError{err}
		}
		keys = append(keys, key)
	}
	identity, err := crawler.NewIdentity(keys[0], o.url, crawler.FormDictionary)
	if err != nil {
		return usagef("--url: %w", err)
	}
	expires := time.Now().UTC().AddDate(0, 0, o.days)
	directory, err := identity.Directory(expires, keys[1:]...)
	if err != nil {
		return err
	}
	text := directoryFormats[o.format](directory)
	if _, err := cmd.OutOrStdout().Write(text); err != nil {
		return err
	}

	note := console.NewPrinter(cmd.ErrOrStderr())
	if !bytes.HasSuffix(text, []byte("\n")) {
		note.Printf("\n\n") // On a terminal, the note would run on from the body.
	}
	note.Printf("Serve this at %s\nIts signature expires on %s UTC. Run this command again before then.\n",
		directory.URL, expires.Format("2006-01-02 15:04"))
	return nil
}

func (o *directoryOptions) validate() error {
	switch {
	case o.url == "":
		return usagef("say which site will serve the directory, as in: --url https://bot.example")
	case o.days < 1 || o.days > maxDirectoryDays:
		return usagef("--days: give a number from 1 to %d", maxDirectoryDays)
	case directoryFormats[o.format] == nil:
		return usagef("--format: %q is unknown; use one of %s", o.format, strings.Join(directoryFormatNames(), ", "))
	}
	return nil
}

// directoryFormats write a directory for those who serve it. Its values need no escaping: they are
// base64, numbers and fixed words, which hold no apostrophe, backquote, backslash or dollar sign.
var directoryFormats = map[string]func(crawler.KeyDirectory) []byte{
	"http": func(d crawler.KeyDirectory) []byte {
		return fmt.Appendf(nil, "%s\n%s", headerLines(d, "%s: %s\n"), d.Body)
	},
	"headers": func(d crawler.KeyDirectory) []byte { return headerLines(d, "%s: %s\n") },
	"body":    func(d crawler.KeyDirectory) []byte { return d.Body },
	"nginx":   nginxLocation,
	"caddy":   caddyHandle,
}

func directoryFormatNames() []string { return slices.Sorted(maps.Keys(directoryFormats)) }

// headerLines writes each header's name and value by a format.
func headerLines(d crawler.KeyDirectory, format string) (lines []byte) {
	for _, name := range slices.Sorted(maps.Keys(d.Header)) {
		lines = fmt.Appendf(lines, format, name, d.Header.Get(name))
	}
	return lines
}

func nginxLocation(d crawler.KeyDirectory) []byte {
	// nginx sends a Content-Type of its own, so add_header would make two.
	mediaType := d.Header.Get("Content-Type")
	d.Header = d.Header.Clone()
	d.Header.Del("Content-Type")
	return fmt.Appendf(nil, "location = %s {\n    gzip off;\n    default_type %s;\n%s    return 200 '%s';\n}\n",
		directoryPath(d), mediaType, headerLines(d, "    add_header %s '%s';\n"), d.Body)
}

func caddyHandle(d crawler.KeyDirectory) []byte {
	return fmt.Appendf(nil, "handle %s {\n%s\trespond `%s` 200\n}\n", directoryPath(d), headerLines(d, "\theader %s `%s`\n"), d.Body)
}

func directoryPath(d crawler.KeyDirectory) string {
	u, _ := url.Parse(d.URL) // It is canonical.
	return u.Path
}
