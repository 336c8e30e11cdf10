package main

import "testing"

func TestEveryCommandWithDataTakesAConfig(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		if cmd.Flags().Lookup("data") != nil && cmd.Flags().Lookup("config") == nil {
			t.Errorf("%s takes --data but not --config", cmd.Name())
		}
	}
}
