package dataset

import (
	"cmp"
	_ "embed"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/heedbot/heedbot/storage"
)

// facts is what the card says of the rows and of the crawl.
type facts struct {
	Name                        string
	Words                       int64
	First, Last                 string
	Languages, Licences, Source shares
	Crawl                       storage.Summary
	Archives                    archiveFacts
	Publication                 Publication
	Columns                     []column
}

// shares counts rows by some column.
type shares map[string]int

type share struct {
	Name string
	Rows int
}

// Top returns the largest shares, and adds up the rest as one more.
func (s shares) Top(n int) (top []share) {
	for name, rows := range s {
		top = append(top, share{name, rows})
	}
	slices.SortFunc(top, func(a, b share) int { return cmp.Or(b.Rows-a.Rows, cmp.Compare(a.Name, b.Name)) })
	if len(top) <= n {
		return top
	}
	rest := share{Name: strconv.Itoa(len(top)-n) + " more"}
	for _, other := range top[n:] {
		rest.Rows += other.Rows
	}
	return append(top[:n], rest)
}

func newFacts(name string, o *Options) *facts {
	return &facts{Name: name, Languages: shares{}, Licences: shares{}, Source: shares{}, Publication: o.Publication, Columns: o.columns()}
}

func (f *facts) add(row *Row) {
	const maxLicences = 1000 // a site may give every page a licence URL of its own
	f.Words += row.Words
	f.First = min(cmp.Or(f.First, row.Date), row.Date)
	f.Last = max(f.Last, row.Date)
	f.Languages[row.Language]++
	f.Source[row.Source]++
	licence := row.License
	if len(f.Licences) >= maxLicences && f.Licences[licence] == 0 {
		licence = "other"
	}
	f.Licences[licence]++
}

// inline makes any text one line of plain Markdown, fit for a table cell.
func inline(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case !unicode.IsPrint(r):
			r = ' '
		case strings.ContainsRune("\\`*_[]<>|&~#$", r):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// yamlWord quotes a split's name only if YAML would read it as something other than text.
func yamlWord(name string) string {
	if slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, name) {
		return strconv.Quote(name)
	}
	return name
}

//go:embed card.md
var cardSource string

func writeCard(w io.Writer, f *facts, m manifest) error {
	card := template.Must(template.New("card").Funcs(template.FuncMap{
		"inline": inline, "quote": strconv.QuoteToASCII, "yaml": yamlWord, "pattern": shardPattern,
	}).Parse(cardSource))
	return card.Execute(w, struct {
		*facts
		Manifest manifest
		Splits   []SplitSize
		Signals  []storage.SignalCount
	}{f, m, m.filledSplits(), f.Crawl.Signals()})
}
