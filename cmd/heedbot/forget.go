package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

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
	// routes has the names that were written with a route, such as #/guide. They are not yet among the takedowns.
	routes []routeName
}

func newForget() *cobra.Command {
	var o forgetOptions
	cmd := &cobra.Command{
		Use:   "forget HOST|URL-PREFIX...",
		Short: "Erase documents on request, and never store them again",
		Long: `Erase the documents of a host, or at and below a URL, and block them for good.

example.org is that host alone; *.example.org adds its subdomains. A URL covers
both schemes and whole segments: /blog covers /blog/2020, not /blogroll.
Other URLs that hold the same text are named, and stay.`,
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
		spellings, err := parseName(written)
		if url, _ := pastedURL(written); err == nil && strings.Contains(url, "#") {
			o.routes = append(o.routes, routeName{url: url, document: spellings})
			return nil
		}
		o.Takedowns = append(o.Takedowns, spellings...)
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
	wantsTakedowns := !o.list
	hasTakedowns := len(o.Takedowns)+len(o.routes) > 0
	if hasTakedowns != wantsTakedowns {
		return errors.New("give hosts or URLs to forget, or --list alone")
	}
	return nil
}

func (o *forgetOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.parse(cmd, args); err != nil {
		return usageError{fmt.Errorf("%w; nothing was erased", err)}
	}
	switch {
	case o.list:
		return o.data.read(func(folders []folder) error { return listTakedowns(cmd, folders) })
	case o.DryRun:
		return o.data.read(func(folders []folder) error { return o.forgetAll(cmd, folders) })
	}
	return o.data.change(func(folders []folder) error { return o.forgetAll(cmd, folders) })
}

func listTakedowns(cmd *cobra.Command, folders []folder) error {
	list := console.NewPrinter(cmd.OutOrStdout())
	for _, f := range folders {
		takedowns, err := f.Takedowns()
		for _, t := range takedowns {
			list.Printf("%s\n", string(t))
		}
		if err != nil {
			return err
		}
	}
	return list.Err()
}

func (o *forgetOptions) forgetAll(cmd *cobra.Command, folders []folder) (err error) {
	for _, name := range o.routes {
		takedowns, err := name.takedowns(folders)
		if err != nil {
			return err
		}
		o.Takedowns = append(o.Takedowns, takedowns...)
	}
	slices.Sort(o.Takedowns)
	o.Takedowns = slices.Compact(o.Takedowns)
	out := console.NewPrinter(cmd.OutOrStdout())
	var texts []storage.Text
	for _, f := range folders {
		done, forgetErr := o.forget(cmd, f)
		texts = append(texts, done.Texts...)
		// A folder that is short of room must not keep the others from being erased.
		err = errors.Join(err, o.print(out, f, done, forgetErr))
	}
	return cmp.Or(err, o.printCopies(out, folders, texts), out.Err())
}

// forget has the store repaired if damage stands in its way.
func (o *forgetOptions) forget(cmd *cobra.Command, f folder) (storage.Forgotten, error) {
	done, err := f.Forget(o.ForgetRequest)
	if !isMendable(err) || o.DryRun {
		return done, err
	}
	if err := repairUnasked(cmd, f, err); err != nil {
		return done, fmt.Errorf("the takedown is not finished: %w; then run this command again", err)
	}
	rest, err := f.Forget(o.ForgetRequest)
	done.Documents += rest.Documents
	done.Queued += rest.Queued
	done.Texts = append(done.Texts, rest.Texts...)
	return done, err
}

// print says what a request came to in one folder, and passes its error on.
func (o *forgetOptions) print(out *console.Printer, f folder, done storage.Forgotten, err error) error {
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
	o.printQueued(out, done.Queued)
	if err != nil || o.Undo {
		return err
	}
	if done.Documents == 0 {
		err = hintAtRedirect(out, f, o.Takedowns[0])
	}
	return cmp.Or(err, hintAtSubdomains(out, f, o.Takedowns))
}

func (o *forgetOptions) printQueued(out *console.Printer, n int) {
	urls := console.Count(n, "URL")
	switch {
	case n == 0:
	case o.Undo && o.DryRun:
		out.Printf("It would put %s back in the queue.\n", urls)
	case o.Undo:
		out.Printf("It put %s back in the queue.\n", urls)
	case o.DryRun:
		out.Printf("It would take %s out of the queue.\n", urls)
	default:
		out.Printf("It took %s out of the queue.\n", urls)
	}
}

// printCopies names the documents, in any of the folders, that have one of the texts and stay.
func (o *forgetOptions) printCopies(out *console.Printer, folders []folder, texts []storage.Text) error {
	if len(texts) == 0 {
		return nil
	}
	var copies []string
	for _, f := range folders {
		urls, err := f.Copies(storage.CopyQuery{Texts: texts, Except: o.Takedowns})
		if err != nil {
			return err
		}
		copies = append(copies, urls...)
	}
	if len(copies) == 0 {
		return nil
	}
	out.Printf("The same text is stored under %s, and stays there unless you forget that too:\n", console.Count(len(copies), "other URL"))
	for _, url := range copies {
		out.Printf("  %s\n", url)
	}
	return nil
}

func describeTakedowns(list []storage.Takedown) string {
	if len(list) == 1 {
		return string(list[0])
	}
	return console.Number(len(list)) + " hosts and prefixes"
}
