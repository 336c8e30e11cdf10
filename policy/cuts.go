package policy

import (
	"slices"
	"strings"
)

// cuts are the parts that a page lost to marks and element rules.
type cuts struct {
	reasons  []Reason // one for each part
	optedOut bool     // some part was an ML opt-out's
	tookText bool     // some part held text
	widened  bool     // a surplus end tag made some part longer
	unread   bool     // some frame was past a limit
}

func (e *evidence) cuts() (c cuts) {
	if e.html == nil {
		return c
	}
	for _, hit := range e.html.Hits {
		if m := e.elements.marks[hit.Mark]; m.rule != "" {
			c.reasons = append(c.reasons, m.reason(hit))
			c.optedOut = c.optedOut || m.OptOut
		}
	}
	c.reasons = append(c.reasons, e.elements.reasons...)
	c.tookText = slices.ContainsFunc(e.html.Removed, func(text string) bool { return strings.TrimSpace(text) != "" })
	c.widened = e.html.Widened
	c.unread = e.unreadFrames
	for _, f := range e.frames {
		c.add(f.cuts())
	}
	if e.history != nil {
		e.history.addCuts(&c)
	}
	return c
}

// add merges in the cuts of a frame. It leaves tookText, since frame.join has given the frame's removed text to the page.
func (c *cuts) add(frame cuts) {
	c.reasons = append(c.reasons, frame.reasons...)
	c.optedOut = c.optedOut || frame.optedOut
	c.widened = c.widened || frame.widened
	c.unread = c.unread || frame.unread
}

func (c cuts) record(v *Verdict) {
	for _, r := range c.reasons {
		v.addReason(r)
	}
	if c.widened {
		v.Warnings = append(v.Warnings, "a surplus end tag leaves the end of a marked element in doubt; the longer reading was cut")
	}
	if c.unread {
		v.Warnings = append(v.Warnings, "a srcdoc frame was not read: the page has too many, or nests them too deep")
	}
}

// emptied returns the verdict on a page with no text left. If the cuts took it, the page has been refused.
func (c cuts) emptied(v Verdict) Verdict {
	if !c.tookText || len(c.reasons) == 0 {
		v.NoText = v.Store
		return v.skip("no text")
	}
	others := v.Reasons
	v.Reasons = nil
	for _, r := range c.reasons {
		v.refuse(r)
	}
	for _, r := range others {
		v.addReason(r)
	}
	return v
}

// refuseForCopy returns the verdict on a page whose text holds a copy that could not be cut.
func (c cuts) refuseForCopy(v Verdict) Verdict {
	v.Reasons = nil
	for _, r := range c.reasons {
		r.Rule += copyRemains
		v.refuse(r)
	}
	return v
}
