package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/storage"
)

type forgetOptions struct {
	storage.ForgetRequest
	data  dataFlag
	files []string
	list  bool
}

func newForget() *cobra.Command {
	var o forgetOptions
	cmd := &cobra.Command{
		Use:   "forget HOST|URL-PREFIX...",
		Short: "Erase documents on request, and never store them again",
		Long: `Erase the documents of a host, or at and below a URL, and block them for good.

example.org is that host alone; *.example.org adds its subdomains. A URL covers
both schemes and whole segments: /blog covers /blog/2020, not /blogroll.`,
		Example: `  heedbot forget example.org --dry-run
  heedbot forget https://example.org/people/ '*.example.net'
  heedbot forget --file takedowns.txt
  heedbot forget --undo example.org`,
		RunE: o.run,
	}
	o.data.add(cmd)
	f := cmd.Flags()
	f.StringArrayVar(&o.files, "file", nil, "read more from this `file`, one a line; - is standard input")
	f.BoolVar(&o.DryRun, "dry-run", false, "say what would go, and change nothing")
	f.BoolVar(&o.Undo, "undo", false, "lift the block, so that the next crawl may fetch them again")
	f.BoolVar(&o.list, "list", false, "print the blocks that are in force")
	return cmd
}

// parse reads every argument and line before anything is erased.
func (o *forgetOptions) parse(cmd *cobra.Command, args []string) error {
	add := func(written string) error {
		t, err := storage.ParseTakedown(written)
		if err != nil {
			return err
		}
		o.Takedowns = append(o.Takedowns, t)
		// A URL from a mail carries parameters that the crawl dropped.
		url := "http://" + string(t)
		if clean := crawler.CleanURL(url); clean != url && !strings.HasSuffix(clean, "/") {
			t, err = storage.ParseTakedown(clean)
			o.Takedowns = append(o.Takedowns, t)
		}
		return err
	}
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is a file; give it with --file, or write the host as a URL", arg)
		}
		if err := add(arg); err != nil {
			return err
		}
	}
	for _, file := range o.files {
		if err := config.Lines(file, cmd.InOrStdin(), add); err != nil {
			return err
		}
	}
	slices.Sort(o.Takedowns)
	o.Takedowns = slices.Compact(o.Takedowns)
	wantsTakedowns := !o.list
	hasTakedowns := len(o.Takedowns) > 0
	if hasTakedowns != wantsTakedowns {
		return errors.New("give hosts or URLs to forget, or --list alone")
	}
	return nil
}

func (o *forgetOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.parse(cmd, args); err != nil {
		return usageError{fmt.Errorf("%w; nothing was erased", err)}
	}
	return o.data.change(func(folders []folder) (err error) {
		list := console.NewPrinter(cmd.OutOrStdout())
		for _, f := range folders {
			if o.list {
				takedowns, err := f.Takedowns()
				for _, t := range takedowns {
					list.Printf("%s\n", string(t))
				}
				if err != nil {
					return err
				}
				continue
			}
			// A folder that is short of room must not keep the others from being erased.
			err = errors.Join(err, o.forget(list, f))
		}
		return cmp.Or(err, list.Err())
	})
}

func (o *forgetOptions) forget(out *console.Printer, f folder) error {
	done, err := f.Forget(o.ForgetRequest)
	if err != nil && done.Documents == 0 {
		return err
	}
	documents := console.Count(done.Documents, "document")
	switch {
	case o.Undo && len(done.Unknown) > 0:
		return fmt.Errorf("%s: %s was not blocked, though any others are now lifted; heedbot forget --list shows the blocks", f.Dir, done.Unknown[0])
	case o.Undo && o.DryRun:
		out.Printf("%s: would lift the block on %s.\n", f.Dir, documents)
	case o.Undo:
		out.Printf("%s: lifted the block. The next crawl asks about %s again.\n", f.Dir, documents)
	case o.DryRun:
		out.Printf("%s: would erase %s.\n", f.Dir, documents)
		for _, url := range done.Sample {
			out.Printf("  %s\n", url)
		}
	default:
		out.Printf("%s: erased %s, and blocked %s for good.\n", f.Dir, documents, describeTakedowns(o.Takedowns))
	}
	if err != nil || o.Undo {
		return err
	}
	if done.Documents == 0 {
		err = hintAtRedirect(out, f, o.Takedowns[0])
	}
	return cmp.Or(err, hintAtSubdomains(out, f, o.Takedowns))
}

func describeTakedowns(list []storage.Takedown) string {
	if len(list) == 1 {
		return string(list[0])
	}
	return console.Number(len(list)) + " hosts and prefixes"
}

// hintAtRedirect names where the text is, if the request gave a URL that has moved.
func hintAtRedirect(out *console.Printer, store storage.Reader, t storage.Takedown) error {
	for _, scheme := range []string{"https://", "http://"} {
		url, err := policy.ResolveURL("", scheme+string(t))
		if err != nil {
			continue
		}
		record, err := store.Lookup(url)
		if err != nil {
			return err
		}
		if record.Page != nil && record.Page.Target != "" {
			out.Printf("%s redirects to %s. Forget that too, if it is what was meant.\n", url, record.Page.Target)
			break
		}
	}
	return nil
}

// hintAtSubdomains names a host that the request may have been meant to cover.
func hintAtSubdomains(out *console.Printer, store storage.Reader, sorted []storage.Takedown) error {
	for h, err := range storage.Hosts(store) {
		if err != nil {
			return err
		}
		if h.Stored == 0 {
			continue
		}
		if parent := forgottenParent(h.Name, sorted); parent != "" {
			out.Printf("%s is another host, and keeps its documents. '*.%s' would cover it.\n", h.Name, parent)
			return nil
		}
	}
	return nil
}

// forgottenParent returns the nearest domain above host that was given without its subdomains.
// It returns "" if there is none, or if host is covered itself.
func forgottenParent(host string, sorted []storage.Takedown) string {
	given := func(name string) bool {
		_, found := slices.BinarySearch(sorted, storage.Takedown(name))
		return found
	}
	if given(host) {
		return ""
	}
	_, parent, _ := strings.Cut(host, ".")
	for parent != "" && !given("*."+parent) {
		if given(parent) {
			return parent
		}
		_, parent, _ = strings.Cut(parent, ".")
	}
	return ""
}
