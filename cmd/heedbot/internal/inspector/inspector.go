// Package inspector draws how a publisher's rules fall on a page, or a sitemap
// as a tree. Its output is the one place where excluded text is written.
package inspector

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/heedbot/heedbot/crawler"
	"github.com/heedbot/heedbot/policy"
)

//go:embed view.html
var viewSource string

// A Subject is one page or sitemap that was checked.
type Subject struct {
	URL, Title string
	Verdict    policy.Verdict
	Warnings   []string
	// One of these is set.
	Page    policy.Inspection
	Sitemap []crawler.SitemapEntry
}

// Write draws the subjects as one HTML page that runs and loads nothing.
func Write(w io.Writer, subjects []Subject) error {
	view := template.Must(template.New("view").Parse(viewSource))
	return view.Execute(w, subjects)
}

// A Block is a paragraph, beside the rules that touch it.
type Block struct {
	Passages []Passage
	Rulings  []policy.Ruling
}

// A Passage refers to its block's rulings by number.
type Passage struct {
	policy.Passage
	Notes []int
}

// Blocks numbers each paragraph's rulings.
func (s Subject) Blocks() []Block {
	blocks := make([]Block, len(s.Page.Blocks))
	for i, passages := range s.Page.Blocks {
		b := &blocks[i]
		for _, p := range passages {
			noted := Passage{Passage: p}
			for _, r := range p.Rulings {
				at := slices.IndexFunc(b.Rulings, func(o policy.Ruling) bool { return o.Reason == r.Reason && slices.Equal(o.Overrode, r.Overrode) })
				if at < 0 {
					at = len(b.Rulings)
					b.Rulings = append(b.Rulings, r)
				}
				noted.Notes = append(noted.Notes, at+1)
			}
			b.Passages = append(b.Passages, noted)
		}
	}
	return blocks
}

// A Node is a sitemap entry with those that name it as their parent.
type Node struct {
	crawler.SitemapEntry
	Children []*Node
}

// maxDepth keeps a long chain of parents within what browsers will nest.
const maxDepth = 100

// Tree returns the entries that have no listed parent. A loop of parents is cut where it is first met.
func (s Subject) Tree() (roots []*Node) {
	listed := map[string]bool{}
	children := map[string][]int{}
	for i, e := range s.Sitemap {
		listed[e.URL] = true
		children[e.Parent] = append(children[e.Parent], i)
	}
	placed := make([]bool, len(s.Sitemap))
	var grow func(i, depth int) *Node
	grow = func(i, depth int) *Node {
		node := &Node{SitemapEntry: s.Sitemap[i]}
		placed[i] = true
		for _, child := range children[node.URL] {
			if !placed[child] && depth < maxDepth {
				node.Children = append(node.Children, grow(child, depth+1))
			}
		}
		return node
	}
	for _, leftOver := range []bool{false, true} {
		for i, e := range s.Sitemap {
			if !placed[i] && (leftOver || !listed[e.Parent]) {
				roots = append(roots, grow(i, 0))
			}
		}
	}
	return roots
}
