package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
	"github.com/heedbot/heedbot/crawler"
)

const (
	defaultData = "heedbot-data"
	// keyAnnotation marks a flag with the config key that it overrides.
	keyAnnotation = "heedbot_key"
)

// dataFolder chooses among the flag, the config, the environment and the default.
func dataFolder(flag, configured string) string {
	return cmp.Or(flag, configured, os.Getenv("HEEDBOT_DATA"), defaultData)
}

func configFlag(cmd *cobra.Command, file *string, usage string) {
	cmd.Flags().StringVar(file, "config", "", usage)
	_ = cmd.MarkFlagFilename("config", "yaml", "yml", "json") // It fails only for an unknown flag.
}

// keyFlag adds a flag that overrides a config key, and is validated as that key is.
func keyFlag(cmd *cobra.Command, name, key, usage string) {
	cmd.Flags().String(name, "", usage)
	cmd.Flags().Lookup(name).Annotations = map[string][]string{keyAnnotation: {key}}
}

// addAskingFlags adds the flags of every command that asks sites for their files over a long run.
func addAskingFlags(cmd *cobra.Command) {
	keyFlag(cmd, "contact", "contact", "email `address` or URL where site owners reach you")
	keyFlag(cmd, "delay", "crawl.delay", "least `duration` between requests to a host (default 1s)")
	allowPrivateFlag(cmd)
}

// keySwitch is keyFlag for a key that is true or false.
func keySwitch(cmd *cobra.Command, name, key, usage string) {
	cmd.Flags().Bool(name, false, usage)
	cmd.Flags().Lookup(name).Annotations = map[string][]string{keyAnnotation: {key}}
}

func allowPrivateFlag(cmd *cobra.Command) {
	keySwitch(cmd, "allow-private", "crawl.allow_private", "allow loopback, private and link-local addresses")
}

func pdfFlag(cmd *cobra.Command) { keySwitch(cmd, "pdf", "crawl.pdf", "read the text of PDFs") }

func renderFlag(cmd *cobra.Command) {
	keyFlag(cmd, "render", "crawl.render", "`when` to run a page's scripts in a browser: never, auto or always (default never; auto if no word follows)")
}

// withRenderMode gives a --render that stands alone the value auto. With pflag's own
// default for that case, the "always" of "--render always" would be taken for a URL.
func withRenderMode(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if arg == "--render" && (i+1 == len(args) || !isMeantAsMode(args[i+1])) {
			args[i] = "--render=" + string(crawler.RenderAuto)
		}
	}
	return args
}

// isMeantAsMode reports a mode, or a word that can be nothing but a misspelt one.
func isMeantAsMode(arg string) bool {
	if slices.Contains(config.Choices("crawl.render"), strings.ToLower(arg)) {
		return true
	}
	_, err := os.Stat(arg)
	return err != nil && strings.TrimFunc(arg, unicode.IsLetter) == ""
}

// overrides lists the key flags that were given.
func overrides(cmd *cobra.Command) []config.Override {
	var given []config.Override
	cmd.Flags().Visit(func(f *pflag.Flag) {
		for _, key := range f.Annotations[keyAnnotation] {
			given = append(given, config.Override{Flag: "--" + f.Name, Key: key, Value: f.Value.String()})
		}
	})
	return given
}
