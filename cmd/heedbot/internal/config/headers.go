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
	for _, p := range n.pairs {
		name := p.key.text
		var value string
		if p.value.shape != null {
			var err error
			value, err = text.read(p.value)
			if err != nil {
				return nil, err
			}
		}
		if err := crawler.CheckHeader(name, value); err != nil {
			return nil, p.key.errorf("%v", err)
		}
		if header.Get(name) != "" {
			return nil, p.key.errorf("%s is already set, in another case; keep one of the two", name)
		}
		if value != "" {
			header.Set(name, value)
		}
	}
	if len(header) == 0 {
		return nil, nil
	}
	return header, nil
}}
