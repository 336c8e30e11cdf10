package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/report"
)

func newReport() *cobra.Command {
	var data dataFlag
	var out string
	cmd := &cobra.Command{
		Use:   "report --out FILE",
		Short: "Write one self-contained HTML page about a crawl",
		Example: `  heedbot report --out report.html
  heedbot report --data shard-0 --data shard-1 --out - > report.html`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "" {
				return usagef("say where the report goes: --out report.html, or --out - for standard output")
			}
			var page *report.Report
			err := data.read(func(folders []folder) (err error) {
				running := slices.ContainsFunc(folders, folder.Running)
				page, err = report.Gather(readers(folders), report.About{Version: buildVersion(), Made: time.Now(), Running: running})
				return err
			})
			if err != nil {
				return err
			}
			if out == "-" {
				return page.Render(cmd.OutOrStdout())
			}
			if err := writeFile(out, page.Render); err != nil {
				return err
			}
			console.NewPrinter(cmd.ErrOrStderr()).Printf("Wrote %s. Open it in a browser.\n", out)
			return nil
		},
	}
	data.add(cmd)
	cmd.Flags().StringVar(&out, "out", "", "write the page to `FILE`, or to standard output if it is -")
	return cmd
}
