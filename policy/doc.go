// Package policy decides what publishers permit, and seals the text that they do.
//
// A [Policy] holds the operator's choices, and a [Site] adds one origin's files,
// such as robots.txt. [Site.Access] answers before a fetch. [Site.Judge] answers
// after it: it decodes the page, looks for refusals, removes marked elements,
// extracts the text and seals it in a [Permitted], the only form storage accepts.
//
// When in doubt, a page is left out. The package uses no network, disk or clock.
package policy
