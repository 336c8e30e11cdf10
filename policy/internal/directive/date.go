package directive

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// date matches the forms in use: ISO 8601, RFC 822, RFC 850, and "Jan 3, 2020".
var date = regexp.MustCompile(`^[ "']*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s*)?` +
	`(?:(\d{4})[-/](\d\d?)[-/](\d\d?)|(\d\d?)[ -]([a-z]{3})[a-z]*[ ,-]+(\d{2,4})|([a-z]{3})[a-z]* +(\d\d?),? +(\d{4}))` +
	`(?:[ t,]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(z\b|(?:gmt|utc?)?[+-]\d\d:?(?:\d\d)?|gmt|utc?|[a-z]{1,3}t\b)?)?`)

var zones = map[string]int{"": 0, "z": 0, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "cet": 1, "cest": 2}

// Date reads the argument of unavailable_after.
func Date(arg string) (time.Time, bool) {
	m := date.FindStringSubmatch(usualDates(arg))
	if m == nil {
		return time.Time{}, false
	}
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	year := number(m[1] + m[6] + m[9])
	month := number(m[2])
	day := number(m[3] + m[4] + m[8])
	if name := m[5] + m[7]; name != "" {
		if at := strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name); at >= 0 {
			month = at/4 + 1
		}
	}
	if year < 70 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	t := time.Date(year, time.Month(month), day, number(m[10]), number(m[11]), number(m[12]), 0, time.UTC)
	if year > 9998 || year < 1000 || int(t.Month()) != month {
		return time.Time{}, false
	}
	zone := strings.TrimLeft(m[13], "gmtuc")
	if sign := strings.IndexAny(zone, "+-"); sign == 0 {
		offset := number((strings.ReplaceAll(zone, ":", "") + "00")[:5])
		return t.Add(-time.Duration(offset/100*60+offset%100) * time.Minute), true
	}
	hours, known := zones[m[13]]
	if !known && zone != "" {
		hours = 14 // the zone in which the date comes first
	}
	return t.Add(-time.Duration(hours) * time.Hour), true
}

var (
	asctime = regexp.MustCompile(`\b([a-z]{3}) +(\d\d?) (\d\d:\d\d:\d\d) (\d{4})\b`)
	compact = regexp.MustCompile(`^\s*(\d{4})(\d\d)(\d\d)\b`)
)

// usualDates rewrites "Nov  6 08:49:37 1994" and "19941106" in forms that date matches.
func usualDates(text string) string {
	return compact.ReplaceAllString(asctime.ReplaceAllString(text, "$2 $1 $4 $3"), "$1-$2-$3")
}
