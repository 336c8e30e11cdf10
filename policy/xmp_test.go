package policy

import (
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/policy/internal/pdf/pdftest"
)

const xmpURL = "https://example.org/papers/a.pdf"

func readXMP(properties ...string) licensing {
	var packets [][]byte
	for _, p := range properties {
		packets = append(packets, []byte(pdftest.XMP(p)))
	}
	return xmpRefusals(xmpURL, packets)
}

func embeddedRSL(url, terms string) string {
	return `<rsl:rsl xmlns:rsl="https://rslstandard.org/rsl"><rsl:content url="` + url + `"><rsl:license>` + terms + `</rsl:license></rsl:content></rsl:rsl>`
}

func TestXMPRefusals(t *testing.T) {
	const (
		reservation = `<tdm:reservation>1</tdm:reservation>`
		reserved    = "tdm:reservation: 1"
		vocabulary  = "http://ns.useplus.org/ldf/vocab/"
		prohibited  = "plus:DataMining: DMI-PROHIBITED"
		noTraining  = `<rsl:prohibits type="usage">ai-train</rsl:prohibits>`
	)
	for name, c := range map[string]struct {
		xml    string
		signal Signal
		rule   string
	}{
		"an element":               {reservation, SignalTDMRep, reserved},
		"an attribute":             {`<rdf:Description a="b"tdm:reservation = '1'/>`, SignalTDMRep, reserved},
		"no quotes":                {`<rdf:Description tdm:reservation=1/>`, SignalTDMRep, reserved},
		"another prefix":           {`<ns1:Reservation xmlns:ns1="urn:1/1">` + "\n\ttrue\n" + `</ns1:Reservation>`, SignalTDMRep, "tdm:reservation: true"},
		"the header's name":        {`<pdfx:TDM-Reservation>1</pdfx:TDM-Reservation>`, SignalTDMRep, reserved},
		"a list":                   {`<tdm:reservation><rdf:Bag><rdf:li>1</rdf:li></rdf:Bag></tdm:reservation>`, SignalTDMRep, reserved},
		"a reference":              {`<tdm:reservation><!-- yes -->&#49;</tdm:reservation>`, SignalTDMRep, reserved},
		"CDATA":                    {`<tdm:reservation><![CDATA[1]]></tdm:reservation>`, SignalTDMRep, reserved},
		"a policy":                 {`<tdm:policy>https://example.org/p?a&amp;b</tdm:policy>` + reservation, SignalTDMRep, reserved + ", tdm-policy: https://example.org/p?a&b"},
		"a policy that is prose":   {`<tdm:policy>secret/words</tdm:policy>` + reservation, SignalTDMRep, reserved},
		"words beside the value":   {`<tdm:reservation>secret 1 words`, SignalTDMRep, reserved},
		"after ill-formed XML":     {`<a b="><c & </d>` + reservation, SignalTDMRep, reserved},
		"after an open comment":    {`<!-- ` + reservation, SignalTDMRep, reserved},
		"after an open title":      {`<dc:title>a` + reservation + `<dc:title>b</dc:title>`, SignalTDMRep, reserved},
		"after an open attribute":  {`<rdf:Description dc:title="a tdm:reservation="1"/>`, SignalTDMRep, reserved},
		"after a 0":                {`<tdm:reservation>0</tdm:reservation>` + reservation, SignalTDMRep, reserved},
		"PLUS as text":             {`<plus:DataMining>` + vocabulary + `DMI-PROHIBITED-AIMLTRAINING</plus:DataMining>`, SignalPLUS, prohibited + "-AIMLTRAINING"},
		"PLUS as an attribute":     {`<rdf:Description p:DataMining="` + vocabulary + `DMI-PROHIBITED"/>`, SignalPLUS, prohibited},
		"PLUS as a resource":       {`<plus:DataMining rdf:resource="` + vocabulary + `DMI-PROHIBITED-SEECONSTRAINT"/>`, SignalPLUS, prohibited + "-SEECONSTRAINT"},
		"PLUS with a new term":     {`<plus:DataMining>dmi-prohibited-secret</plus:DataMining>`, SignalPLUS, prohibited},
		"RSL":                      {embeddedRSL("", noTraining), SignalRSL, `<content url=""> prohibits ai-train`},
		"RSL for the file's path":  {embeddedRSL("/papers/", noTraining), SignalRSL, `<content url="/papers/"> prohibits ai-train`},
		"RSL from where it was":    {embeddedRSL("https://a.example/b.pdf", noTraining), SignalRSL, `<content url="https://a.example/b.pdf"> prohibits ai-train`},
		"RSL for a renamed file":   {embeddedRSL("/old.pdf", noTraining), SignalRSL, `<content url="/old.pdf"> prohibits ai-train`},
		"RSL with prose for a URL": {embeddedRSL("secret words", noTraining), SignalRSL, "the licence refuses training"},
		"RSL that is ill-formed":   {`<rsl:rsl><rsl:content>`, SignalRSL, "the licence is not well-formed RSL"},

		"a reservation of 0":      {xml: `<tdm:reservation xmlns:tdm="urn:a/1/">0</tdm:reservation><a>1</a>`},
		"an empty reservation":    {xml: `<tdm:reservation/><a>1</a>`},
		"a policy alone":          {xml: `<tdm:policy>https://example.org/1</tdm:policy>`},
		"a longer name":           {xml: `<a:preservation>1</a:preservation><a:reservations>1</a:reservations>`},
		"PDF/A's schema":          {xml: `<pdfaProperty:name>reservation</pdfaProperty:name><pdfaProperty:description>1 or 0</pdfaProperty:description>`},
		"PLUS that allows":        {xml: `<plus:DataMining>` + vocabulary + `DMI-ALLOWED</plus:DataMining><a>DMI-PROHIBITED</a>`},
		"a mention in a title":    {xml: `<dc:title><rdf:Alt><rdf:li xml:lang="en">On tdm:reservation="1" and &lt;rsl:rsl></rdf:li></rdf:Alt></dc:title>`},
		"a mention in CDATA":      {xml: `<dc:description><![CDATA[` + reservation + `]]></dc:description>`},
		"a mention in attributes": {xml: `<rdf:Description dc:description="Write plus:DataMining='DMI-PROHIBITED' there"/>`},
		"RSL that permits":        {xml: embeddedRSL("", `<rsl:permits type="usage">ai-train</rsl:permits>`)},
	} {
		var want []Reason
		if c.signal != "" {
			want = []Reason{{c.signal, "xmp", c.rule}}
		}
		if got := readXMP(c.xml).reasons; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestXMPGivesOneReasonASignal(t *testing.T) {
	both := `<tdm:reservation>1</tdm:reservation><plus:DataMining>DMI-PROHIBITED</plus:DataMining>`
	if got := readXMP(`<tdm:reservation>0</tdm:reservation>`, both, both).reasons; len(got) != 2 {
		t.Errorf("got %v, want two reasons", got)
	}
}

func TestXMPAsksForCredit(t *testing.T) {
	licence := embeddedRSL("", `<rsl:payment type="attribution"><rsl:standard>https://creativecommons.org/licenses/by/4.0/</rsl:standard></rsl:payment>`)
	got := readXMP(slices.Repeat([]string{licence}, 20)...)
	if got.credit != "CC-BY-4.0" || len(got.reasons) > 0 {
		t.Errorf("got %+v, want credit and no refusal", got)
	}
}

func TestXMPWithTooManyLicencesRefuses(t *testing.T) {
	var licences string
	for i := range maxLicences + 1 {
		licences += embeddedRSL(strings.Repeat("/a", i), "")
	}
	if got := readXMP(licences).reasons; len(got) != 1 || got[0].Rule != tooManyLicences.Refusal {
		t.Errorf("got %v", got)
	}
}

// The bytes a second should not fall as a packet grows.
func BenchmarkXMPRefusals(b *testing.B) {
	for name, unit := range map[string]string{
		"ordinary": `<rdf:li>xmp.did:0123456789</rdf:li>`, "titles": `<dc:title>a`, "CDATA": `<dc:title><![CDATA[`, "attributes": ` dc:title="a`,
		"reservations": `<tdm:reservation `, "comments": `<policy><!--`, "licences": `<rsl>`, "closed": `<rsl></rsl>`, "prefixes": ` a.a`,
	} {
		for size, label := range map[int]string{1 << 16: "64KiB", 1 << 20: "1MiB"} {
			packets := [][]byte{[]byte(strings.Repeat(unit, size/len(unit)))}
			b.Run(name+"/"+label, func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					xmpRefusals(xmpURL, packets)
				}
			})
		}
	}
}
