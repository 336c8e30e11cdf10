package markup

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"
)

// HasSrcdoc reports whether the token opens an iframe that has a document in its srcdoc attribute.
func (t *Token) HasSrcdoc() bool {
	return t.Kind == StartTag && t.Atom == atom.Iframe && !t.Quoted && t.Has("srcdoc")
}

// SrcdocIsWhole reports whether an iframe's tag is free of slips. After a stray
// quote, the rest of its document is outside the value, with any refusal that it holds.
func (t *Token) SrcdocIsWhole() bool { return !slices.ContainsFunc(t.Attrs, isDamaged) }

func isDamaged(a Attr) bool {
	if bytes.ContainsAny(a.Key, `"'<&`) {
		return true
	}
	if a.Form == Bare && !a.Is("srcdoc") {
		return bytes.ContainsAny(a.Val, `"'<`) || bytes.Contains(a.Val, []byte("&gt"))
	}
	return !a.WellFormed() && a.Form != Carrier
}
