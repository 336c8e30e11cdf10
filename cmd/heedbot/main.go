// Command heedbot crawls the web for ML training text, and stores only what
// publishers permit.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/heedbot/heedbot/crawler"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake in the command line or the configuration.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func main() {
	// A closed pipe becomes an error, so that stores are closed and folders removed.
	signal.Ignore(syscall.SIGPIPE)
	tuneHeap()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(withRenderMode(args))
	root.SetOut(stdout)
	logs := &logs{stderr: switchable{w: stderr}}
	logs.addFlags(root)
	root.SetErr(logs)
	addCompletion(root)
	// Whatever fails before a verb starts is cobra refusing the command line.
	started := false
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		started = true
		return logs.start()
	}

	cmd, err := root.ExecuteContextC(context.Background())
	if stop, ok := errors.AsType[stopped](err); ok {
		return stop.status()
	}
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE): // a reader such as head has seen enough
		return 0
	case !started:
		logs.fail(err)
		console.NewPrinter(stderr).Printf("See \"%s --help\".\n", cmd.CommandPath())
		return exitUsage
	}
	logs.fail(err)
	if errors.As(err, new(usageError)) || errors.Is(err, crawler.ErrWrongShard) {
		return exitUsage
	}
	return exitFailed
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "heedbot",
		Short: "Crawl the web for ML training text, storing only what publishers permit",
		Long: `heedbot crawls the web for ML training text, and stores only what publishers permit.

Exit status: 0 done, or a limit reached; 1 failed; 2 bad usage or configuration;
130 or 143 after a clean stop on SIGINT or SIGTERM.`,
		Example: `  heedbot demo
  heedbot crawl https://example.org/docs/ --contact you@example.org
  heedbot export --out dataset`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("heedbot {{.Version}}\n")
	root.AddCommand(
		newAudit(), newBackup(), newCheck(), newCrawl(), newDemo(), newExport(), newForget(), newImport(), newInit(),
		newKey(), newRecheck(), newRepair(), newReport(), newStatus(), newVerify(), newVersion(), newWhy(),
	)
	return root
}
