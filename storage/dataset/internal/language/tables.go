package language

import (
	"embed"
	"fmt"
	"sync"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

//go:embed tables/*.gz
var tables embed.FS

// byTable judges a script by its table, which is unpacked when a text first needs it.
func byTable(name string) func(words []string) verdict {
	table := sync.OnceValue(func() *ngram.Table {
		t, err := load(name)
		if err != nil {
			panic(fmt.Sprintf("the built-in %s language table is damaged: %v", name, err))
		}
		return t
	})
	return func(words []string) verdict { return gather(table(), words).verdict() }
}

func load(name string) (*ngram.Table, error) {
	file, err := tables.Open("tables/" + name + ".gz")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ngram.Read(file)
}
