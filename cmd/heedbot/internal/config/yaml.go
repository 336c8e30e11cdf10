package config

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The parser's time grows with the square of these two.
const (
	maxNesting = 32
	maxKeys    = 1000 // in one mapping
)

type shape string

const (
	null     shape = "nothing"
	scalar   shape = "plain text"
	sequence shape = "a list"
	mapping  shape = `"key: value" settings`
)

// node is a YAML value with its aliases resolved. Scalars stay as written, so
// that the key, not YAML's guess, decides what "no" or "010" means.
type node struct {
	place
	shape shape
	text  string
	items []*node
	pairs []pair
}

type pair struct{ key, value *node }

// argument makes a node of a command-line value.
func argument(flag, text string) *node {
	return &node{place: place{file: flag}, shape: scalar, text: text}
}

// yamlFile parses one file, whole or in pieces that share their anchors.
type yamlFile struct {
	name    string
	first   int // the line on which the current piece starts
	anchors map[string]*node
}

func newYAML(name string) *yamlFile {
	return &yamlFile{name: name, anchors: map[string]*node{}}
}

func (y *yamlFile) at(t *token.Token) place {
	if t == nil || t.Position == nil {
		return place{y.name, y.first}
	}
	return place{y.name, y.first + t.Position.Line - 1}
}

func (y *yamlFile) parse(text string, firstLine int) (root *node, err error) {
	y.first = firstLine
	defer func() {
		// The library panics on some malformed input.
		if recover() != nil {
			root, err = nil, y.at(nil).errorf("not valid YAML, here or below; check the indentation, quotes and brackets")
		}
	}()
	// YAML copied from a web page has no-break spaces where it needs plain ones.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	tokens := lexer.Tokenize(text)
	if err := y.checkLimits(tokens); err != nil {
		return nil, err
	}
	if err := y.checkIDSelectors(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(dropBlankItems(tokens), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, y.syntax(err, text)
	}
	root = &node{place: y.at(nil), shape: null}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive || doc.Body == nil {
			continue
		}
		if root.shape != null {
			return nil, y.at(doc.Body.GetToken()).errorf(`a second YAML document starts here; remove the "---" above`)
		}
		root, err = y.convert(doc.Body)
		if err != nil {
			return nil, err
		}
	}
	return root, nil
}

// dropBlankItems removes comments, and dashes with nothing after them: the
// parser takes the next key for the content of such an item.
func dropBlankItems(tokens token.Tokens) token.Tokens {
	var kept token.Tokens
	for _, t := range tokens {
		if t.Type == token.CommentType {
			continue
		}
		if n := len(kept); n > 0 && isBlankItem(kept[n-1], t) {
			kept = kept[:n-1]
		}
		kept = append(kept, t)
	}
	return kept
}

// isBlankItem reports whether t is a dash with no content, given the token after it.
func isBlankItem(t, next *token.Token) bool {
	return t.Type == token.SequenceEntryType && next.Position.Line > t.Position.Line && next.Position.Column <= t.Position.Column
}

// checkLimits refuses, before parsing, what no configuration needs and the parser is slow on.
func (y *yamlFile) checkLimits(tokens token.Tokens) error {
	brackets := 0
	run := 0                // dashes, question marks and tags on one line
	keysAt := map[int]int{} // by column, since the last list entry
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType, token.TagType:
			if t.Prev == nil || t.Prev.Position.Line != t.Position.Line {
				run = 0
			}
			run++
			for column := range keysAt {
				if column > t.Position.Column {
					delete(keysAt, column)
				}
			}
		case token.MappingValueType:
			if brackets > 0 || t.Prev == nil {
				continue
			}
			column := t.Prev.Position.Column
			keysAt[column]++
			if keysAt[column] > maxKeys || len(keysAt) > maxKeys {
				return y.at(t).errorf("more than %d keys; is this a heedbot config?", maxKeys)
			}
		default:
		}
		if brackets > maxNesting || run > maxNesting {
			return y.at(t).errorf("nested more than %d deep; check the brackets and dashes", maxNesting)
		}
	}
	return nil
}

func (y *yamlFile) syntax(err error, text string) error {
	e, ok := errors.AsType[yaml.Error](err)
	if !ok {
		return y.at(nil).errorf("not valid YAML: %v", err)
	}
	at := y.at(e.GetToken())
	fix := "check the indentation, and quote values that hold any of : # * @ [ {"
	if strings.Contains(e.GetMessage(), "escape") {
		fix = "put a value that holds a backslash in single quotes"
	}
	if isIndentedWithTab(text, at.line-y.first) {
		fix = "indent with spaces, not tabs"
	}
	return at.errorf("not valid YAML: %.200s; %s", strings.Join(strings.Fields(e.GetMessage()), " "), fix)
}

// isIndentedWithTab reports whether line n of text, counted from 0, has a tab in its indentation.
func isIndentedWithTab(text string, n int) bool {
	lines := strings.Split(text, "\n")
	if n < 0 || n >= len(lines) {
		return false
	}
	return strings.HasPrefix(strings.TrimLeft(lines[n], " "), "\t")
}

func (y *yamlFile) convert(from ast.Node) (*node, error) {
	if from == nil {
		return &node{place: y.at(nil), shape: null}, nil
	}
	n := &node{place: y.at(from.GetToken()), shape: scalar}
	switch v := from.(type) {
	case *ast.NullNode:
		n.shape = null
	case *ast.StringNode:
		n.text = v.Value
	case *ast.LiteralNode:
		n.text = v.Value.Value
	case *ast.TagNode:
		if !strings.HasPrefix(v.Start.Value, "!!") {
			return nil, n.errorf("YAML reads %s as a tag; put it in quotes", quote(v.Start.Value))
		}
		return y.convert(v.Value)
	case *ast.MappingKeyNode:
		return y.convert(v.Value)
	case *ast.AnchorNode:
		target, err := y.convert(v.Value)
		y.anchors[v.Name.GetToken().Value] = target
		return target, err
	case *ast.AliasNode:
		name := v.Value.GetToken().Value
		if target := y.anchors[name]; target != nil {
			return target, nil
		}
		return nil, n.errorf("YAML reads %s as an alias; put it in quotes", quote("*"+name))
	case *ast.SequenceNode:
		n.shape = sequence
		for _, value := range v.Values {
			item, err := y.convert(value)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
	case *ast.MappingNode:
		return n, y.fill(n, v.Values)
	case *ast.MappingValueNode:
		return n, y.fill(n, []*ast.MappingValueNode{v})
	default:
		n.text = from.GetToken().Value
	}
	return n, nil
}

// fill makes n the mapping of entries, with those merged in by "<<".
func (y *yamlFile) fill(n *node, entries []*ast.MappingValueNode) error {
	n.shape = mapping
	lines := map[string]int{}
	var merged []*node
	for _, entry := range entries {
		key, err := y.convert(entry.Key)
		if err != nil {
			return err
		}
		value, err := y.convert(entry.Value)
		if err != nil {
			return err
		}
		if first, twice := lines[key.text]; twice {
			return key.errorf("%s is already set on line %d; keep one of the two", quote(key.text), first)
		}
		lines[key.text] = key.line
		if key.text == "<<" {
			merged = value.list()
		} else {
			n.pairs = append(n.pairs, pair{key, value})
		}
	}
	for _, from := range merged {
		if from.shape != mapping {
			return from.errorf(`"<<" merges settings, not %s; point it at an anchor on settings`, from.shape)
		}
		for _, p := range from.pairs {
			if _, set := lines[p.key.text]; !set {
				lines[p.key.text] = p.key.line
				n.pairs = append(n.pairs, p)
			}
		}
	}
	if len(n.pairs) > maxKeys {
		return n.errorf("more than %d keys; is this a heedbot config?", maxKeys)
	}
	return nil
}

// list returns n's items that are not empty. A lone value is a list of one.
func (n *node) list() []*node {
	items := n.items
	if n.shape != sequence {
		items = []*node{n}
	}
	var filled []*node
	for _, item := range items {
		if item.shape != null && (item.shape != scalar || strings.TrimSpace(item.text) != "") {
			filled = append(filled, item)
		}
	}
	return filled
}
