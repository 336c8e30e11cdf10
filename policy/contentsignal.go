package policy

import "github.com/heedbot/heedbot/policy/internal/robots"

// contentSignal is Cloudflare's Content Signals.
var contentSignal = vocabulary{
	signal: SignalContentSignal, header: "Content-Signal", key: robots.ContentSignal,
	grants:   []string{"ai-train=yes"},
	training: []string{"ai-train", "train-ai", "ai-training"},
}
