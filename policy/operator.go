package policy

import (
	"strings"

	"github.com/heedbot/heedbot/policy/internal/weburl"
)

// denied applies the operator's deny list. A name covers its subdomains.
func (s *Site) denied(url string) []Reason {
	if len(s.policy.denyHosts) == 0 || !s.policy.heeds(SignalOperator) {
		return nil
	}
	origin, _ := weburl.Split(url)
	_, host, _ := strings.Cut(origin, "://")
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
		host = host[:port]
	}
	for name := strings.Trim(host, "[]"); name != ""; _, name, _ = strings.Cut(name, ".") {
		if s.policy.denyHosts[name] {
			return []Reason{{SignalOperator, "deny_hosts", name}}
		}
	}
	return nil
}
