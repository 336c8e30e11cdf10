package main

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/console"
)

// version is set by the linker: -ldflags "-X main.version=1.2.3".
var version string

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  heedbot version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := console.NewPrinter(cmd.OutOrStdout())
			out.Printf("heedbot %s\n", buildVersion())
			return out.Err()
		},
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return versionToken(info.Main.Version)
	}
	return versionToken(version)
}

// versionToken makes v fit for a User-Agent's product version (RFC 9110 §10.1.5).
func versionToken(v string) string {
	v = strings.TrimPrefix(strings.TrimSpace(v), "v")
	if v == "" || v == "(devel)" {
		return "dev"
	}
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) {
			return '-'
		}
		return r
	}, v)
}
