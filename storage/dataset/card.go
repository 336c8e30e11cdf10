package dataset

import (
	"cmp"
	_ "embed"
	"io"
	"reflect"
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

func newFacts(name string) *facts {
	return &facts{Name: name, Languages: shares{}, Licences: shares{}, Source: shares{}}
}

func (f *facts) add(row Row) {
	const maxLicences = 1000 // a site may give every page a licence URL of its own
	f.Words += row.Words
	f.First = min(cmp.Or(f.First, row.Date), row.Date)
	f.Last = max(f.Last, row.Date)
	f.Languages[row.Language]++
	f.Source[row.Source]++
	if len(f.Licences) >= maxLicences && f.Licences[row.License] == 0 {
		row.License = "other"
	}
	f.Licences[row.License]++
}

// A column is a field of Row.
type column struct {
	Name, Type, About string
}

func columns() (list []column) {
	for field := range reflect.TypeFor[Row]().Fields() {
		list = append(list, column{field.Tag.Get("json"), field.Type.String(), field.Tag.Get("about")})
	}
	return list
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

//go:embed card.md
var cardSource string

var card = template.Must(template.New("card").Funcs(template.FuncMap{"inline": inline, "quote": strconv.QuoteToASCII}).Parse(cardSource))

func writeCard(w io.Writer, f *facts, m manifest) error {
	return card.Execute(w, struct {
		*facts
		Manifest manifest
		Pattern  string
		Columns  []column
		Signals  []storage.SignalCount
	}{f, m, "data/train-*" + m.Format.extension(), columns(), f.Crawl.Signals()})
}
