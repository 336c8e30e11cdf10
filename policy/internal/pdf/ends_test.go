package pdf

import (
	"errors"
	"testing"
)

func TestIs(t *testing.T) {
	for body, want := range map[string]bool{"%PDF-1.7": true, "\ufeff\r\n%PDF-2.0": true, "<p>%PDF-1.7": false, "%PDF": false, "": false} {
		if Is([]byte(body)) != want {
			t.Errorf("Is(%q) is not %t", body, want)
		}
	}
}

func TestWhole(t *testing.T) {
	const file = "%PDF-1.7\n%%EOF"
	for body, want := range map[string]error{
		file:                  nil,
		file + "\r\n\x00\x00": nil,
		file + "\n<html><object>1 object</object>": nil,
		file + "\n9 0 obj\nnull\nendobj\n%%EOF":    nil,
		"%PDF-1.7\n<</Linearized 1/L 9>>%%EOF":     nil,
		"<html>":                                   ErrUnreadable,
		"%PDF-1.7\n%%EO":                           ErrCut,
		file + "\n9":                               ErrCut,
		file + "\n9 0 ob":                          ErrCut,
		file + "\n9 0 obj<</Metadata":              ErrCut,
		file + "\nxre":                             ErrCut,
		file + "\n%BeginUpdate":                    ErrCut,
		"%PDF-1.7\n<</Linearized 1/L 900>>%%EOF":   ErrCut,
	} {
		if _, err := whole([]byte(body)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", body, err, want)
		}
	}
}
