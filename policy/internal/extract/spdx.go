package extract

import (
	"regexp"
	"slices"
	"strings"
)

var (
	ccURL = regexp.MustCompile(`(?:^|//|\s)(?:www\.)?creativecommons\.org/(?:licenses|publicdomain)/([a-z+-]+)(?:/(\d\.\d)(?:/([a-z]{2,3})(?:/|$))?)?`)
	// ccName matches "CC BY-SA 4.0" once spaces are hyphens.
	ccName = regexp.MustCompile(`\b(?:cc|creative-commons)-(by(?:-nc)?(?:-sa|-nd)?)-(\d\.\d)(?:-(igo|us|de|at|au|nl|uk|fr|jp)\b)?`)
	ccLong = strings.NewReplacer(" ", "-", "attribution", "by", "noncommercial", "nc", "non-commercial", "nc", "sharealike", "sa",
		"share alike", "sa", "noderivatives", "nd", "noderivs", "nd")
	// listedURL matches the sites that name a licence by its id.
	listedURL = regexp.MustCompile(`^(?:https?:)?//(?:www\.)?(?:spdx\.org|opensource\.org|choosealicense\.com|apache\.org|gnu\.org|mozilla\.org|opendatacommons\.org)/` +
		`(?:en-us/)?(?:licenses?/|copyleft/)?(?:old-licenses/)?(.+?)(?:-license)?(?:\.[a-z]{2})?(?:\.html|\.php|\.txt|/)?$`)
)

// The ports of Creative Commons licences that SPDX lists. Another port is a licence of its own, and keeps its URL.
var ccPorts = strings.Fields(`CC-BY-2.5-AU CC-BY-3.0-AT CC-BY-3.0-AU CC-BY-3.0-DE CC-BY-3.0-IGO CC-BY-3.0-NL CC-BY-3.0-US
	CC-BY-NC-3.0-DE CC-BY-NC-ND-3.0-DE CC-BY-NC-ND-3.0-IGO CC-BY-NC-SA-2.0-DE CC-BY-NC-SA-2.0-FR CC-BY-NC-SA-2.0-UK
	CC-BY-NC-SA-3.0-DE CC-BY-NC-SA-3.0-IGO CC-BY-ND-3.0-DE CC-BY-SA-2.0-UK CC-BY-SA-2.1-JP CC-BY-SA-3.0-AT CC-BY-SA-3.0-DE CC-BY-SA-3.0-IGO`)

// spdxNames maps lower-case names and URL paths to ids.
var spdxNames = func() map[string]string {
	names := map[string]string{
		"cc0": "CC0-1.0", "license-2.0": "Apache-2.0", "apache-2-0": "Apache-2.0", "apache-license-2.0": "Apache-2.0",
		"apache-license,-version-2.0": "Apache-2.0", "mpl/2.0": "MPL-2.0", "odbl": "ODbL-1.0", "odbl/1-0": "ODbL-1.0", "odbl/1.0": "ODbL-1.0",
		"fdl": "GFDL-1.3-only", "gpl": "GPL-3.0-only",
	}
	for id := range strings.FieldsSeq(`MIT MIT-0 ISC 0BSD Apache-2.0 BSD-2-Clause BSD-3-Clause MPL-2.0 EPL-2.0 Unlicense CC0-1.0
		ODbL-1.0 PostgreSQL PSF-2.0 Zlib Artistic-2.0 EUPL-1.2 OGL-UK-3.0`) {
		names[strings.ToLower(id)] = id
	}
	// A link to a GNU licence does not grant later versions.
	for id := range strings.FieldsSeq("GFDL-1.1 GFDL-1.2 GFDL-1.3 GPL-2.0 GPL-3.0 LGPL-2.1 LGPL-3.0 AGPL-3.0") {
		name := strings.ToLower(id)
		names[name] = id + "-only"
		names[name+"-only"] = id + "-only"
		names[name+"-or-later"] = id + "-or-later"
		names[strings.Replace(name, "gfdl", "fdl", 1)] = id + "-only"
	}
	return names
}()

// SPDX returns the id of the licence that a URL or name stands for, or "".
func SPDX(s string) string {
	s = strings.ToLower(s)
	if m := ccURL.FindStringSubmatch(s); m != nil {
		return creativeCommons(m[1], m[2], m[3])
	}
	s, _, _ = strings.Cut(s, "#")
	if m := listedURL.FindStringSubmatch(s); m != nil {
		s = m[1]
	} else if strings.Contains(s, "nationalarchives.gov.uk/doc/open-government-licence/version/3") {
		return "OGL-UK-3.0"
	} else if strings.Contains(s, "/") {
		return ""
	}
	s = ccLong.Replace(s)
	if m := ccName.FindStringSubmatch(s); m != nil {
		return creativeCommons(m[1], m[2], m[3])
	}
	return spdxNames[strings.TrimSuffix(s, "-license")]
}

func creativeCommons(terms, version, port string) string {
	switch terms {
	case "zero":
		return "CC0-1.0"
	case "mark":
		return "CC-PDM-1.0"
	case "by-nd-nc":
		terms = "by-nc-nd"
	case "by", "by-sa", "by-nd", "by-nc", "by-nc-sa", "by-nc-nd":
	default:
		return ""
	}
	id := strings.ToUpper("cc-" + terms + "-" + version)
	if port != "" && version != "4.0" {
		id += "-" + strings.ToUpper(port)
		if slices.Contains(ccPorts, id) {
			return id
		}
	} else if slices.Contains([]string{"1.0", "2.0", "2.5", "3.0", "4.0"}, version) {
		return id
	}
	return ""
}
