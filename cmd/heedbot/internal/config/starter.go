package config

import (
	_ "embed"
	"strconv"
	"strings"
)

//go:embed starter.yaml
var starter string

// Starter returns a commented config with this contact and these seeds.
func Starter(contact string, urls []string) (string, error) {
	cfg, err := Load(Input{URLs: urls, Overrides: []Override{{"--contact", "contact", contact}}})
	if err != nil {
		return "", err
	}
	// Go's quoting of ASCII is valid YAML, and keeps a # or a colon from meaning anything.
	var seeds []string
	for _, seed := range cfg.Crawl.Seeds {
		seeds = append(seeds, strconv.Quote(seed.URL))
	}
	return strings.NewReplacer("$CONTACT", strconv.Quote(cfg.Crawl.Contact), "$SEEDS", strings.Join(seeds, "\n  - ")).Replace(starter), nil
}
