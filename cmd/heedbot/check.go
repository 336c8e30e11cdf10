package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
	"github.com/heedbot/heedbot/cmd/heedbot/internal/inspector"
	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// projectURL is the contact of a one-off check that names none.
const projectURL = "https://github.com/heedbot/heedbot"

type checkOptions struct {
	offline, json                                  bool
	robots, tdmrep, aiTxt, rsl, sitemap, url, html string
	config                                         string
	headers                                        []string
}

func newCheck() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check URL|FILE|FOLDER...",
		Short: "Show the verdict on a page and the text that would be stored",
		Long: `Show the verdict on each page and the text that would be stored, storing nothing.

A URL is fetched politely. For a FILE (- is standard input), or with --offline,
nothing is fetched: --robots, --header and their like stand in for the site.
A PDF file is always read. With --render, a file's scripts come from its folder.
A FOLDER is checked as a site, with its own robots.txt. --robots with nothing
to check says what that file means for heedbot.
With --config, the text is chosen and written as in that crawl.
Near misses and damaged marks get a warning. The exit status is 0 whatever the verdict.`,
		Example: `  heedbot check https://example.org/
  heedbot check page.html --json
  heedbot check --config heedbot.yaml https://example.org/docs/
  heedbot check public/
  heedbot check --robots robots.txt
  heedbot check https://example.org/ --html view.html
  heedbot check --offline --robots robots.txt https://example.org/private/`,
		RunE: o.run,
	}
	f := cmd.Flags()
	f.BoolVar(&o.offline, "offline", false, "fetch nothing; a URL gets the verdict that comes before a fetch")
	f.BoolVar(&o.json, "json", false, "print a line of JSON per input")
	f.StringVar(&o.robots, "robots", "", "use this `file` as the site's robots.txt")
	f.StringVar(&o.tdmrep, "tdmrep", "", "use this `file` as the site's tdmrep.json")
	f.StringVar(&o.aiTxt, "ai-txt", "", "use this `file` as the site's ai.txt")
	f.StringVar(&o.rsl, "rsl", "", "use this `file` for every RSL licence that is named")
	f.StringVar(&o.sitemap, "sitemap", "", "use this `file` as the site's sitemap")
	f.StringVar(&o.html, "html", "", "draw the rules on the text, excluded parts too, into this `file`")
	f.StringVar(&o.url, "url", "", "judge each FILE as if it came from this `URL`")
	f.StringArrayVar(&o.headers, "header", nil, "a response header, as `'Name: value'`; may be repeated")
	configFlag(cmd, &o.config, "judge, fetch and extract with the settings of this config `file`")
	keyFlag(cmd, "agent", "agent", "the `token` that robots.txt groups are matched against (default heedbot)")
	keyFlag(cmd, "content", "extract.content", "the `part` of a page to keep: main or all (default main)")
	keyFlag(cmd, "format", "extract.format", "the text's `format`: markdown or text (default markdown)")
	keyFlag(cmd, "contact", "contact", "email `address` or URL where site owners reach you (default: heedbot's home page)")
	pdfFlag(cmd)
	renderFlag(cmd)
	allowPrivateFlag(cmd)
	return cmd
}

// input is one thing to check: a file, a URL, or neither.
type input struct {
	arg  string
	file bool
	url  string
	err  error
	// site judges it unless it is fetched. A file in a folder has a URL there, servedAt.
	site     *standIn
	inFolder bool
	servedAt string
	// local holds what a file's scripts may load.
	local crawler.LocalSite
	// explain says that it stands for the site's robots.txt, which is judged by the home page.
	explain bool
}

// inputs reads the arguments, with a folder's pages in its place.
func (o *checkOptions) inputs(site *standIn, args []string) (inputs []input) {
	if len(args) == 0 {
		return []input{{arg: o.robots, servedAt: cmp.Or(site.url, fileOrigin), site: site, explain: true}}
	}
	for _, arg := range args {
		in := input{arg: arg, site: site}
		switch {
		case namesFolder(arg):
			var pages []input
			pages, in.err = site.folderInputs(arg)
			if in.err == nil {
				inputs = append(inputs, pages...)
				continue
			}
		case namesFile(arg):
			in.file = true
			in.local = site.besideFile(arg)
		default:
			in.url, in.err = config.URL(arg)
			if in.err == nil && site.settings.Render(in.url).IsOn() {
				in.url = config.WithRoute(in.url, arg)
			}
		}
		inputs = append(inputs, in)
	}
	return inputs
}

func (o *checkOptions) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && o.robots == "" {
		return usagef("nothing to check; give a URL, a file, a folder or --robots")
	}
	settings, err := config.Settings(config.Input{File: o.config, Overrides: overrides(cmd)})
	if err != nil {
		return usageError{err}
	}
	logWarnings(logsOf(cmd).log, settings)
	site, err := newStandIn(settings, o, cmd.InOrStdin())
	if err != nil {
		return usageError{err}
	}

	inputs := o.inputs(site, args)
	if o.overwrites(inputs) {
		return usagef("--html %s would overwrite an input; choose another name", o.html)
	}
	var live []string
	for _, in := range inputs {
		if o.fetches(in) {
			live = append(live, in.url)
		}
	}
	if len(live) > 0 && o.standsIn() {
		return usagef("--robots, --header and their like stand in for a site, but %s would be fetched; add --offline", live[0])
	}
	cfg := crawler.Config{Browser: settings.Crawl.Browser, Seeds: o.seedsOf(site, inputs)}
	if err := cfg.CheckBrowser(); err != nil {
		return usageError{err}
	}
	fetched, err := checkLive(cmd, settings, cfg.Seeds, live)
	if err != nil {
		return err
	}
	return o.report(cmd, inputs, fetched)
}

// seedsOf returns a seed for each input whose body will be read, which says whether that is rendered.
func (o *checkOptions) seedsOf(site *standIn, inputs []input) (seeds []crawler.Seed) {
	for _, in := range inputs {
		if in.file || o.fetches(in) {
			url := site.urlOf(in)
			seeds = append(seeds, crawler.Seed{URL: url, Reach: &crawler.Reach{Render: site.settings.Render(url)}})
		}
	}
	return seeds
}

// standsIn reports that some flag plays the part of the site.
func (o *checkOptions) standsIn() bool {
	return cmp.Or(o.robots, o.tdmrep, o.aiTxt, o.rsl, o.sitemap, o.url) != "" || len(o.headers) > 0
}

// overwrites reports whether --html names a file that is being checked.
func (o *checkOptions) overwrites(inputs []input) bool {
	files := []string{o.config, o.robots, o.tdmrep, o.aiTxt, o.rsl, o.sitemap}
	for _, in := range inputs {
		files = append(files, in.arg)
	}
	return o.html != "" && slices.ContainsFunc(files, func(file string) bool { return sameFile(file, o.html) })
}

// report judges the inputs that were not fetched, and prints every verdict in order.
func (o *checkOptions) report(cmd *cobra.Command, inputs []input, fetched []crawler.Checked) error {
	var folders tally
	var unusable []error
	var subjects []inspector.Subject
	for _, in := range inputs {
		c, err := crawler.Checked{}, in.err
		if o.fetches(in) {
			c = fetched[0]
			fetched = fetched[1:]
		} else if err == nil {
			c, err = in.site.judge(in)
		}
		if err != nil {
			c = crawler.Checked{URL: in.arg, Problem: err.Error()}
			unusable = append(unusable, err)
		} else if in.file {
			c, err = in.site.render(cmd, in, c)
			if err != nil {
				return err
			}
		}
		v := newVerdict(c)
		if in.explain && err == nil {
			v.explain(c.Site, in.servedAt)
		}
		if in.inFolder && !o.json {
			v = folders.add(c, v)
		}
		if err := o.print(cmd, v); err != nil {
			return err
		}
		if o.html != "" {
			subjects = append(subjects, newSubject(c, v))
		}
	}
	if folders.pages > 0 {
		fmt.Fprintln(cmd.OutOrStdout(), &folders)
	}
	if o.html != "" {
		if err := writeFile(o.html, func(w io.Writer) error { return inspector.Write(w, subjects) }); err != nil {
			return fmt.Errorf("--html: %w", err)
		}
	}
	if len(unusable) > 0 {
		return usageError{errors.Join(unusable...)}
	}
	return nil
}

func newSubject(c crawler.Checked, v verdict) inspector.Subject {
	s := inspector.Subject{URL: v.URL, Title: v.Title, Verdict: c.Verdict, Warnings: v.Warnings, Sitemap: c.Sitemap}
	s.Verdict.Skipped = v.Skipped
	if c.Page.Body != nil {
		s.Page = c.Site.ReadingPDF(context.Background()).Inspect(c.Page)
	}
	return s
}

func (o *checkOptions) fetches(in input) bool { return in.url != "" && !o.offline }

func (o *checkOptions) print(cmd *cobra.Command, v verdict) error {
	if o.json {
		return console.JSONLines(cmd.OutOrStdout()).Encode(v)
	}
	return v.print(cmd.OutOrStdout())
}

// checkLive returns a result per URL, in order. It fetches them in one go,
// so that they share each host's turns.
func checkLive(cmd *cobra.Command, settings *config.Config, seeds []crawler.Seed, urls []string) (checked []crawler.Checked, err error) {
	if len(urls) == 0 {
		return nil, nil
	}
	if err := settings.ReadKey(); err != nil {
		return nil, usageError{err}
	}
	cfg := checkConfig(settings)
	cfg.Seeds = seeds
	cfg.MaxTime = 0 // Every URL is owed a verdict.
	err = untilSignal(cmd.Context(), logsOf(cmd).log, func(ctx context.Context) error {
		return crawler.Check(ctx, cfg, urls, func(c crawler.Checked) {
			selection := settings.SelectionAfterRedirects(urls[len(checked)], c.URL)
			checked = append(checked, withSelection(c, selection))
		})
	})
	return checked, err
}

func checkConfig(settings *config.Config) crawler.Config {
	cfg := settings.Crawl
	cfg.Contact = cmp.Or(cfg.Contact, projectURL)
	cfg.Version = buildVersion()
	return cfg
}

// withSelection judges a page again, with its text chosen by the selection, which may be nil.
func withSelection(c crawler.Checked, selection *policy.Selection) crawler.Checked {
	extracted := c.Page.Body != nil && (c.Verdict.Store || c.Verdict.NoText)
	if selection != nil && extracted && !c.Page.IsPDF() {
		c.Site = c.Site.Selecting(selection)
		c.Verdict = c.Site.Judge(c.Page)
	}
	return c
}
