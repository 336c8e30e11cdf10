package config

import (
	"github.com/heedbot/heedbot/cmd/heedbot/internal/keyfile"
	"github.com/heedbot/heedbot/crawler"
)

// identity is the section of that name, as it was written.
type identity struct {
	section *node // its name, if it holds anything
	keyFile string
	keyAt   place
	url     string
	form    crawler.IdentityForm
}

var identityURL = single(text.form, crawler.IdentityURL)

func setIdentityKey(l *loader, n *node) error {
	written, err := text.read(n)
	if written != "" {
		l.identity.keyFile = l.path(written)
		l.identity.keyAt = n.place
	}
	return err
}

// check refuses half a section, which would leave requests unsigned without a word.
func (id identity) check() error {
	if id.section != nil && (id.keyFile == "" || id.url == "") {
		return id.section.errorf("identity needs key and url; give both, or remove the section")
	}
	return nil
}

// ReadKey sets Crawl.Identity from the key file, if the config names one. Only a command that makes requests needs it.
func (c *Config) ReadKey() error {
	id := c.identity
	if id.keyFile == "" {
		return nil
	}
	key, err := keyfile.Read(id.keyFile)
	if err != nil {
		return locate(err, id.keyAt, "identity.key: ")
	}
	c.Crawl.Identity, err = crawler.NewIdentity(key, id.url, id.form)
	return err
}
