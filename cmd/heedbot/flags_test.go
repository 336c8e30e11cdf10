package main

import (
	"strings"
	"testing"
)

func TestEveryCommandWithDataTakesAConfig(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		if cmd.Flags().Lookup("data") != nil && cmd.Flags().Lookup("config") == nil {
			t.Errorf("%s takes --data but not --config", cmd.Name())
		}
	}
}

func TestRenderMayStandAlone(t *testing.T) {
	for given, want := range map[string]string{
		"check --render":                    "check --render=auto",
		"check --render example.org":        "check --render=auto example.org",
		"check --render --json a.html":      "check --render=auto --json a.html",
		"check --render always example.org": "check --render always example.org",
		"check --render testdata":           "check --render=auto testdata",
		"check -- --render":                 "check -- --render",
	} {
		if got := strings.Join(withRenderMode(strings.Fields(given)), " "); got != want {
			t.Errorf("%s: got %s", given, got)
		}
	}
}
