// Package config reads and validates a crawl's settings and seeds.
package config

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

// PlaceholderContact stands in for a contact in examples.
const PlaceholderContact = "you@example.org"

// Config is a validated configuration.
type Config struct {
	Crawl crawler.Config
	// Data is the data folder, or empty if none was written.
	Data    string
	Metrics string
	// Cluster is the zero value on one machine.
	Cluster Cluster
	// Warnings describe what was skipped or looks unintended.
	Warnings []string

	identity identity
	// render is for a URL that no seed covers.
	render crawler.Render
}

// Cluster describes a crawl shared among several machines.
type Cluster struct {
	NATS, Name string
	Shards     int
	// Replicas is 0 if none was written.
	Replicas int
	// These are paths of files, or empty.
	Credentials, TLSCA, TLSCert, TLSKey string
}

func (c Cluster) isComplete() bool { return c.NATS != "" && c.Name != "" && c.Shards != 0 }

// Override gives a key the value of a command-line flag, in place of the file's.
type Override struct {
	Flag  string // such as --delay, for errors
	Key   string // such as crawl.delay
	Value string
}

// Input names where a configuration comes from. Each part is optional.
type Input struct {
	File      string
	Overrides []Override
	URLs      []string  // seeds, beyond the file's
	SeedFiles []string  // beyond the file's; relative to the working directory
	Stdin     io.Reader // the seed file "-"
	// Seedless lets [Load] accept a configuration without seeds.
	Seedless bool
	// Offline makes one for a crawler that asks nobody, and so needs no contact.
	Offline bool
}

// Load reads a whole crawl's configuration, short of its key: see [Config.ReadKey].
// Its errors read "file:line: cause; fix", and all are the user's to correct.
func Load(in Input) (*Config, error) {
	l := newLoader(in.File)
	if err := l.read(in); err != nil {
		return nil, err
	}
	l.Crawl.Offline = in.Offline
	if err := l.complete(in); err != nil {
		return nil, err
	}
	return l.result(), nil
}

// Settings is Load, but requires no seeds or contact.
func Settings(in Input) (*Config, error) {
	l := newLoader(in.File)
	if err := l.read(in); err != nil {
		return nil, err
	}
	return l.result(), nil
}

// Outline reads where a crawl keeps its data and how it is shared, and opens no seed file or key.
func Outline(file string) (data string, cluster Cluster, err error) {
	l := newLoader(file)
	err = l.readFile()
	return l.Data, l.Cluster, err
}

// ClusterOf reads the cluster section of a config file, and none of its seeds.
func ClusterOf(file string) (Cluster, error) {
	_, cluster, err := Outline(file)
	if err == nil && !cluster.isComplete() {
		err = place{file: file}.errorf("no cluster section with nats, name and shards; name the config that the workers use")
	}
	return cluster, err
}

// A loader builds a Config from a file, flags and seed lists.
type loader struct {
	*Config
	file      string
	reach     crawler.Reach // the crawl's defaults
	hints     hints
	seeds     []*node
	seedFiles []*node
	cluster   *node // the section's name, if it holds anything
}

func newLoader(file string) *loader {
	return &loader{Config: &Config{Crawl: crawler.DefaultConfig()}, file: file, reach: crawler.DefaultReach()}
}

func (l *loader) read(in Input) error {
	if in.File != "" {
		if err := l.readFile(); err != nil {
			return err
		}
	}
	if err := l.override(in.Overrides); err != nil {
		return err
	}
	if err := l.identity.check(); err != nil {
		return err
	}
	// Seeds come last, because they inherit the crawl's final defaults.
	return l.readSeeds(in)
}

func (l *loader) readFile() error {
	text, err := readSettings(l.file)
	if err != nil {
		return err
	}
	return l.parse(text)
}

func (l *loader) result() *Config {
	l.Warnings = append(l.Warnings, l.hints.warnings...)
	if p := &l.Crawl.Policy; p.Format == policy.FormatText && (p.Links || p.Images) {
		l.Warnings = append(l.Warnings, "extract.links and extract.images have no effect with format: text; set format: markdown, or remove them")
	}
	return l.Config
}

func (l *loader) parse(text string) error {
	root, err := newYAML(l.file).parse(text, 1)
	if err != nil || root.shape == null {
		return err
	}
	if root.shape != mapping {
		return root.errorf(`expected settings such as "contact:" and "seeds:", found %s; for a list of URLs use --seeds FILE, or start from "heedbot init"`, root.shape)
	}
	return l.section("", root)
}

// section applies the keys of one mapping; prefix is empty or like "crawl.".
func (l *loader) section(prefix string, n *node) error {
	for _, p := range n.pairs {
		name := prefix + p.key.text
		k, known := find(keys, name)
		var err error
		switch {
		case known && !strings.Contains(p.key.text, "."):
			err = k.apply(l, p.value)
		case !isSection(name):
			err = unknownKey(prefix, p.key)
		case p.value.shape == mapping:
			l.noteSection(p)
			err = l.section(name+".", p.value)
		case p.value.shape != null:
			err = p.value.errorf(`%s: expected settings, found %s; write "key: value" lines indented below it`, name, p.value.shape)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// noteSection remembers where a section that needs several keys starts, if it holds anything.
func (l *loader) noteSection(p pair) {
	switch {
	case p.key.text == "cluster" && len(p.value.pairs) > 0:
		l.cluster = p.key
	case p.key.text == "identity" && slices.ContainsFunc(p.value.pairs, func(p pair) bool { return p.value.shape != null }):
		l.identity.section = p.key
	}
}

func (l *loader) override(overrides []Override) error {
	for _, o := range overrides {
		k, known := find(keys, o.Key)
		if !known {
			return fmt.Errorf("%s: there is no key %q", o.Flag, o.Key)
		}
		if err := k.set(l, argument(o.Flag, o.Value)); err != nil {
			return locate(err, place{file: o.Flag}, "")
		}
	}
	return nil
}

// complete checks the settings as a whole, once every key has been read.
func (l *loader) complete(in Input) error {
	at := place{file: l.file}
	lacksContact := l.Crawl.Contact == "" && !in.Offline
	lacksSeeds := len(l.Crawl.Seeds) == 0 && !in.Seedless
	switch {
	case lacksContact && l.file == "":
		return at.errorf("no contact; add --contact with an email address or URL where site owners can reach you")
	case lacksContact:
		return at.errorf(`no contact; add "contact:" with an email address or URL where site owners can reach you`)
	case lacksSeeds && len(l.Warnings) > 0:
		return at.errorf("no usable seeds; %s", l.Warnings[0])
	case lacksSeeds:
		return at.errorf(`no seeds; give a URL to start from, under "seeds:" or in a seed file`)
	case l.cluster != nil && !l.Cluster.isComplete():
		return l.cluster.errorf("cluster needs nats, name and shards; give all three, or remove the section")
	}
	if l.Crawl.Contact == PlaceholderContact && !in.Offline {
		l.Warnings = append(l.Warnings, "site owners cannot reach you at "+PlaceholderContact+"; set your own contact")
	}
	return nil
}

// path resolves a path written in the config file.
func (l *loader) path(written string) string {
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(filepath.Dir(l.file), written)
}
