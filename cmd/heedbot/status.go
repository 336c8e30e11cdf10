package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/policy"
	"github.com/heedbot/heedbot/storage"
)

// counts is storage.Counts as status prints it, zeros included.
type counts struct {
	Stored     int   `json:"stored"`
	Refused    int   `json:"refused"`
	Redirected int   `json:"redirected"`
	Blocked    int   `json:"blocked"`
	Skipped    int   `json:"skipped"`
	Failed     int   `json:"failed"`
	OutOfScope int   `json:"out_of_scope"`
	Queued     int   `json:"queued"`
	Flagged    int   `json:"flagged"`
	UnreadPDFs int   `json:"unread_pdfs"`
	ScriptOnly int   `json:"script_only"`
	Requested  int   `json:"requested"`
	TextBytes  int64 `json:"text_bytes"`
}

type hostStatus struct {
	Host string `json:"host"`
	counts
	Problem string `json:"problem,omitempty"`
}

type status struct {
	counts
	Running bool `json:"running"`
	// Rate is the pages decided a second, over the latest run.
	Rate         float64               `json:"rate"`
	Refusals     map[policy.Signal]int `json:"refusals"`
	Restrictions map[policy.Signal]int `json:"restrictions"`
	Disabled     []policy.Signal       `json:"disabled"`
	OutsideLinks int                   `json:"outside_links"`
	HostCount    int                   `json:"host_count"`
	Hosts        []hostStatus          `json:"hosts"`
}

func newStatus() *cobra.Command {
	var data dataFlag
	var asJSON bool
	var hosts int
	var clusterFile string
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Count a crawl's pages by outcome, signal and host",
		Example: `  heedbot status
  heedbot status --json --hosts 100 | jq .hosts
  heedbot status --cluster heedbot.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if clusterFile != "" {
				return printClusterStatus(cmd, clusterFile, asJSON)
			}
			if hosts < 0 {
				return usagef("--hosts cannot be negative; 0 lists none")
			}
			return data.read(func(folders []folder) error { return printStatus(cmd, folders, hosts, asJSON) })
		},
	}
	data.add(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().StringVar(&clusterFile, "cluster", "", "ask NATS about the live workers of this config `file` instead")
	cmd.Flags().IntVar(&hosts, "hosts", 10, "list the `N` hosts with the most URLs")
	return cmd
}

func printStatus(cmd *cobra.Command, folders []folder, hosts int, asJSON bool) error {
	sum, err := storage.Total(readers(folders)...)
	if err != nil {
		return err
	}
	s := status{
		counts: counts(sum.Counts), Refusals: sum.Refusals, Restrictions: sum.Cuts, Disabled: append([]policy.Signal{}, sum.Run.Disabled...),
		OutsideLinks: sum.Run.OutsideLinks, HostCount: sum.Hosts, Running: slices.ContainsFunc(folders, folder.Running),
	}
	if took := sum.Run.Latest.Sub(sum.Run.Started); took > 0 {
		s.Rate = float64(sum.Run.Decisions) / took.Seconds()
	}
	s.Hosts, err = largestHosts(readers(folders), hosts)
	if err != nil {
		return err
	}
	if asJSON {
		return console.JSONLines(cmd.OutOrStdout()).Encode(s)
	}
	out := console.NewPrinter(cmd.OutOrStdout())
	state := "Not running. The last run began"
	if s.Running {
		state = "Running. It began"
	}
	out.Printf("%s %s, and decided %.1f pages a second.\n", state, sum.Run.Started.Local().Format(time.DateTime+" MST"), s.Rate)
	printCounts(out, sum)
	printHosts(out, s.Hosts, s.HostCount)
	return out.Err()
}

func largestHosts(from []storage.Reader, n int) ([]hostStatus, error) {
	largest := []hostStatus{}
	if n == 0 {
		return largest, nil
	}
	trim := func() {
		size := func(h hostStatus) int { return storage.Counts(h.counts).Decided() + h.Queued }
		slices.SortFunc(largest, func(a, b hostStatus) int { return cmp.Or(size(b)-size(a), cmp.Compare(a.Host, b.Host)) })
		largest = largest[:min(n, len(largest))]
	}
	for _, r := range from {
		for h, err := range storage.Hosts(r) {
			if err != nil {
				return nil, err
			}
			if h.Decided()+h.Queued == 0 {
				continue // A host with no URLs has only served a site file.
			}
			largest = append(largest, hostStatus{h.Name, counts(h.Counts), h.Problem})
			// Trimming now and then keeps the list short, however many hosts there are.
			if len(largest) > 2*n+64 {
				trim()
			}
		}
	}
	trim()
	return largest, nil
}

func printHosts(out *console.Printer, hosts []hostStatus, of int) {
	if len(hosts) == 0 {
		return
	}
	const row = "%9s %9s %9s %9s  %s\n"
	heading := "host"
	if of > len(hosts) {
		heading = fmt.Sprintf("host (%d of %s)", len(hosts), console.Number(of))
	}
	out.Printf("\n"+row, "stored", "refused", "failed", "queued", heading)
	for _, h := range hosts {
		if h.Problem != "" {
			h.Host += ": " + h.Problem
		}
		out.Printf(row, console.Number(h.Stored), console.Number(h.Refused), console.Number(h.Failed+h.Blocked), console.Number(h.Queued), h.Host)
	}
}
