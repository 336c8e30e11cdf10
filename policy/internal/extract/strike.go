package extract

import "unicode/utf8"

// strike writes struck text between tildes. Plain text has no way to show that it no longer holds, and leaves it out.
func (r *renderer) strike(at int) {
	n := &r.nodes[at]
	if !r.markdown {
		r.space(r.gapAround(n))
		return
	}
	// GFM §6.5: tildes between a letter and a sign neither open nor close.
	before, _ := utf8.DecodeLastRune(r.out)
	if isLetterOrDigit(before) && !isLetterOrDigit(r.firstRune(at)) {
		r.space(wordGap)
	}
	r.struck = true
	r.layOut(at)
	r.struck = false
	if !isLetterOrDigit(r.lastRune(at)) && isLetterOrDigit(r.firstRune(int(n.end))) {
		r.space(wordGap)
	}
}

// toggleStrike opens or closes the tildes around a run.
func (w *lines) toggleStrike() {
	w.tilde = true
	w.endRun(false)
	w.out = append(w.out, "~~"...)
	w.runAt = len(w.out)
	w.runIsStruck = !w.runIsStruck
}
