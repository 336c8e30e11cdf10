package dataset

import (
	"reflect"
	"slices"
)

// A column is a field of Row, as the card and croissant.json describe it.
type column struct {
	Name, About             string
	CardType, CroissantType string
}

// tokenField is the one field of Row that not every dataset has.
const tokenField = "TokenCount"

var croissantTypes = map[reflect.Kind]string{reflect.String: "sc:Text", reflect.Int64: "sc:Integer", reflect.Float64: "sc:Float"}

func (o *Options) columns() (list []column) {
	for field := range reflect.TypeFor[Row]().Fields() {
		if field.Name == tokenField && !o.CountTokens {
			continue
		}
		c := column{field.Tag.Get("parquet"), field.Tag.Get("about"), field.Type.String(), croissantTypes[field.Type.Kind()]}
		// JSON has no types, so loaders parse whatever looks like a date. Told that it is
		// text, Hugging Face writes it back without its zone, and mlcroissant fails.
		if o.Format == JSONL && slices.Contains([]string{"date", "checked"}, c.Name) {
			c.CardType = `"timestamp[s, tz=UTC]"`
			c.CroissantType = "sc:Date"
		}
		list = append(list, c)
	}
	return list
}
