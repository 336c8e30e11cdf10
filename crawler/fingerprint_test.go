package crawler

import (
	"reflect"
	"testing"

	"github.com/heedbot/heedbot/policy"
)

// The first release wrote these values into its stores. With any other, an upgrade would review every host.
func TestFingerprintKeepsItsValue(t *testing.T) {
	reach := DefaultReach()
	defaults := DefaultConfig()
	defaults.Seeds = []Seed{{URL: "https://a.test/", Reach: &reach}}

	custom := defaults
	custom.Sitemaps = false
	custom.StripParams = []string{"ref", "x y"}
	custom.Policy = policy.Options{
		Agent: "other", Disable: []policy.Signal{policy.SignalNoAI, policy.SignalRSL}, FollowExcludedLinks: true,
		DenyHosts: []string{"d.test"}, AICrawlers: []string{"A", "B"}, Content: policy.ContentAll, Format: policy.FormatText,
	}
	custom.Seeds = append(custom.Seeds,
		Seed{URL: "https://b.test/", Reach: &reach},
		Seed{URL: "https://c.test/", Reach: &Reach{Scope: ScopeDomain, MaxDepth: 3, Include: []string{"/a"}, Exclude: []string{"/b"}}},
	)

	for _, c := range []struct {
		cfg     Config
		recheck bool
		want    string
	}{
		{defaults, false, "c74c481e0719"},
		{defaults, true, "f6ca2faf906e"},
		{custom, false, "9bef74d5f37f"},
	} {
		if got := fingerprint(&c.cfg, newSeedList(c.cfg.Seeds), c.recheck); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestEveryPolicyOptionChangesTheFingerprint(t *testing.T) {
	blank := fingerprint(&Config{}, newSeedList(nil), false)
	for field := range reflect.TypeFor[policy.Options]().Fields() {
		var cfg Config
		value := reflect.ValueOf(&cfg.Policy).Elem().FieldByIndex(field.Index)
		switch value.Kind() {
		case reflect.Bool:
			value.SetBool(true)
		case reflect.String:
			value.SetString("set")
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 2, 2))
		}
		if fingerprint(&cfg, newSeedList(nil), false) == blank {
			t.Errorf("%s is not in the fingerprint; write it there when it is not at its default", field.Name)
		}
	}
}
