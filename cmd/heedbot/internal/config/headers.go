package config

import (
	"net/http"

	"github.com/heedbot/heedbot/crawler"
)

// headers reads "Name: value" lines. One left blank is not sent.
var headers = value[http.Header]{form{kind: "headers"}, func(n *node) (http.Header, error) {
	if n.shape != mapping {
		return nil, n.errorf(`expected "Name: value" lines, found %s; write them indented below it, without dashes or quotes around the line`, n.shape)
	}
	header := http.Header{}
	for i, p := range n.pairs {
		// YAML reads {Accept-Language: de, en} as two headers, of which the second is blank.
		if p.value.shape == null && i > 0 && n.pairs[i-1].key.line == p.key.line {
			return nil, p.key.errorf("a header on this line has no value; put a value that holds a comma in quotes")
		}
		if err := addHeader(header, p); err != nil {
			return nil, err
		}
	}
	if len(header) == 0 {
		return nil, nil
	}
	return header, nil
}}

func addHeader(header http.Header, p pair) (err error) {
	name, value := p.key.text, ""
	if p.value.shape != null {
		value, err = text.read(p.value)
	}
	if err != nil {
		return err
	}
	if err := crawler.CheckHeader(name, value); err != nil {
		return p.key.errorf("%v", err)
	}
	if header.Get(name) != "" {
		return p.key.errorf("%s is already set, in another case; keep one of the two", name)
	}
	if value != "" {
		header.Set(name, value)
	}
	return nil
}
