package policy

import "github.com/heedbot/heedbot/policy/internal/robots"

// contentUsage is the IETF AI preferences draft, with the labels of its earlier versions.
var contentUsage = vocabulary{
	signal: SignalContentUsage, header: "Content-Usage", key: robots.ContentUsage,
	grants:   []string{"train-ai=y", "ai=y"},
	training: []string{"train-ai", "train-genai", "ai", "genai", "ai-train"},
	broad:    []string{"tdm", "all", "bots"},
}
