package dataset

import (
	"encoding/json"
	"fmt"
	"time"
)

// The terms of MLCommons Croissant 1.0 that are used here.
const croissantContext = `{"@language": "en", "@vocab": "https://schema.org/", "sc": "https://schema.org/",
"cr": "http://mlcommons.org/croissant/", "dct": "http://purl.org/dc/terms/", "conformsTo": "dct:conformsTo",
"column": "cr:column", "dataType": {"@id": "cr:dataType", "@type": "@vocab"}, "extract": "cr:extract", "field": "cr:field",
"fileSet": "cr:fileSet", "includes": "cr:includes", "key": "cr:key", "recordSet": "cr:recordSet", "source": "cr:source"}`

type croissant struct {
	Context json.RawMessage `json:"@context"`
	thing
	ConformsTo   string         `json:"conformsTo"`
	Published    string         `json:"datePublished"`
	Distribution []distribution `json:"distribution"`
	RecordSet    []recordSet    `json:"recordSet"`
}

type thing struct {
	Type        string `json:"@type,omitempty"`
	ID          string `json:"@id,omitempty"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
}

type distribution struct {
	thing
	EncodingFormat string `json:"encodingFormat"`
	Includes       string `json:"includes,omitempty"`
	ContentURL     string `json:"contentUrl,omitempty"`
	ContentSize    string `json:"contentSize,omitempty"`
	SHA256         string `json:"sha256,omitempty"`
}

type recordSet struct {
	thing
	Key    thing         `json:"key"`
	Fields []recordField `json:"field"`
}

type recordField struct {
	thing
	DataType string `json:"dataType"`
	Source   struct {
		FileSet thing `json:"fileSet"`
		Extract struct {
			Column string `json:"column"`
		} `json:"extract"`
	} `json:"source"`
}

var croissantTypes = map[string]string{"string": "sc:Text", "int64": "sc:Integer", "float64": "sc:Float"}

func newCroissant(f *facts, m manifest) croissant {
	const shards, records = "shards", "train"
	encoding := "application/x-parquet"
	if m.Format == JSONL {
		encoding = "application/jsonlines"
	}
	c := croissant{
		Context: json.RawMessage(croissantContext), ConformsTo: "http://mlcommons.org/croissant/1.0", Published: m.Exported.Format(time.DateOnly),
		thing: thing{Type: "sc:Dataset", Name: f.Name, Description: fmt.Sprintf("%d web pages, crawled within their publishers' signals.", m.Tally.Rows)},
		Distribution: []distribution{{
			thing: thing{Type: "cr:FileSet", ID: shards, Name: shards}, EncodingFormat: encoding, Includes: "data/train-*" + m.Format.extension(),
		}},
		RecordSet: []recordSet{{thing: thing{Type: "cr:RecordSet", ID: records, Name: records}, Key: thing{ID: records + "/id"}}},
	}
	for _, shard := range m.Files {
		c.Distribution = append(c.Distribution, distribution{
			thing: thing{Type: "cr:FileObject", ID: shard.Path, Name: shard.Path}, EncodingFormat: encoding,
			ContentURL: shard.Path, ContentSize: fmt.Sprint(shard.Bytes, " B"), SHA256: shard.SHA256,
		})
	}
	for _, col := range columns() {
		field := recordField{thing: thing{"cr:Field", records + "/" + col.Name, col.Name, col.About}, DataType: croissantTypes[col.Type]}
		field.Source.FileSet.ID = shards
		field.Source.Extract.Column = col.Name
		c.RecordSet[0].Fields = append(c.RecordSet[0].Fields, field)
	}
	return c
}
