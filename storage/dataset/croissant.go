package dataset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"
)

// The terms of MLCommons Croissant 1.0. Its validator warns of a context that lacks any, even those that are not used.
const croissantContext = `{"@language": "en", "@vocab": "https://schema.org/", "sc": "https://schema.org/",
"cr": "http://mlcommons.org/croissant/", "rai": "http://mlcommons.org/croissant/RAI/", "dct": "http://purl.org/dc/terms/",
"citeAs": "cr:citeAs", "column": "cr:column", "conformsTo": "dct:conformsTo", "data": {"@id": "cr:data", "@type": "@json"},
"dataType": {"@id": "cr:dataType", "@type": "@vocab"}, "equivalentProperty": "cr:equivalentProperty",
"examples": {"@id": "cr:examples", "@type": "@json"}, "extract": "cr:extract", "field": "cr:field",
"fileObject": "cr:fileObject", "fileProperty": "cr:fileProperty", "fileSet": "cr:fileSet", "format": "cr:format",
"includes": "cr:includes", "isLiveDataset": "cr:isLiveDataset", "jsonPath": "cr:jsonPath", "key": "cr:key", "md5": "cr:md5",
"parentField": "cr:parentField", "path": "cr:path", "recordSet": "cr:recordSet", "references": "cr:references",
"regex": "cr:regex", "repeated": "cr:repeated", "replace": "cr:replace", "samplingRate": "cr:samplingRate",
"separator": "cr:separator", "source": "cr:source", "subField": "cr:subField", "transform": "cr:transform"}`

type croissant struct {
	Context json.RawMessage `json:"@context"`
	thing
	ConformsTo   string         `json:"conformsTo"`
	Published    string         `json:"datePublished"`
	License      thing          `json:"license"`
	Creator      thing          `json:"creator"`
	Distribution []distribution `json:"distribution"`
	RecordSet    []recordSet    `json:"recordSet"`
}

type thing struct {
	Type        string `json:"@type,omitempty"`
	ID          string `json:"@id,omitempty"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	URL         string `json:"url,omitempty"`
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
	DataType string        `json:"dataType,omitempty"`
	Key      thing         `json:"key"`
	Fields   []recordField `json:"field"`
	Data     []splitRecord `json:"data,omitempty"`
}

type recordField struct {
	thing
	DataType string      `json:"dataType"`
	Source   fieldSource `json:"source,omitzero"`
}

type fieldSource struct {
	FileSet thing `json:"fileSet"`
	Extract struct {
		Column string `json:"column"`
	} `json:"extract"`
}

// splitList is the id of the record set that names the splits. Like that of a file set, it holds a hyphen, which no split's name does.
const splitList = "split-names"

type splitRecord struct {
	Name string `json:"split-names/name"`
	URL  string `json:"split-names/url"`
}

func newCroissant(f *facts, m manifest) croissant {
	encoding := "application/x-parquet"
	if m.Format == JSONL {
		encoding = "application/jsonlines"
	}
	c := croissant{
		Context: json.RawMessage(croissantContext), ConformsTo: "http://mlcommons.org/croissant/1.0", Published: m.Exported.Format(time.DateOnly),
		thing: thing{
			Type: "sc:Dataset", Name: f.Name, URL: cmp.Or(f.Publication.URL, "./"),
			Description: fmt.Sprintf("%d web pages, crawled within their publishers' signals.", m.Tally.Rows),
		},
		License: croissantLicense(f.Publication.License),
		Creator: thing{Type: "sc:Organization", Name: cmp.Or(f.Publication.Creator, "The operator of "+cmp.Or(f.Crawl.Run.UserAgent, generator))},
	}
	splits := m.filledSplits()
	for _, split := range splits {
		shards := split.Name + "-shards"
		c.Distribution = append(c.Distribution, distribution{
			thing: thing{Type: "cr:FileSet", ID: shards, Name: shards}, EncodingFormat: encoding, Includes: shardPattern(split.Name, m.Format),
		})
		c.RecordSet = append(c.RecordSet, rowsOfSplit(split.Name, shards, f.Columns))
	}
	if len(m.Splits) > 1 {
		c.RecordSet = append(c.RecordSet, listOfSplits(splits))
	}
	for _, shard := range m.Files {
		if shard.Rows == 0 {
			continue
		}
		c.Distribution = append(c.Distribution, distribution{
			thing: thing{Type: "cr:FileObject", ID: shard.Path, Name: shard.Path}, EncodingFormat: encoding,
			ContentURL: shard.Path, ContentSize: fmt.Sprint(shard.Bytes, " B"), SHA256: shard.SHA256,
		})
	}
	return c
}

func croissantLicense(given string) thing {
	work := thing{Type: "sc:CreativeWork", Name: given}
	switch {
	case given == "":
		work.Name = "Each page's own"
		work.Description = "The rights in each page stay with its publisher. The license column has the licence that it states, if any."
	case isWebURL(given):
		work.URL = given
	}
	return work
}

func newRecordSet(id, key string) recordSet {
	return recordSet{thing: thing{Type: "cr:RecordSet", ID: id, Name: id}, Key: thing{ID: id + "/" + key}}
}

func (r *recordSet) addField(c column, source fieldSource) {
	r.Fields = append(r.Fields, recordField{thing{Type: "cr:Field", ID: r.ID + "/" + c.Name, Name: c.Name, Description: c.About}, c.CroissantType, source})
}

func rowsOfSplit(split, shards string, columns []column) recordSet {
	rows := newRecordSet(split, "id")
	for _, c := range columns {
		source := fieldSource{FileSet: thing{ID: shards}}
		source.Extract.Column = c.Name
		rows.addField(c, source)
	}
	return rows
}

var splitTypes = map[string]string{trainSplit: "cr:TrainingSplit", validationSplit: "cr:ValidationSplit", testSplit: "cr:TestSplit"}

func listOfSplits(splits []SplitSize) recordSet {
	list := newRecordSet(splitList, "name")
	list.DataType = "cr:Split"
	list.addField(column{Name: "name", About: "The split, and the record set that holds its rows", CroissantType: "sc:Text"}, fieldSource{})
	list.addField(column{Name: "url", About: "What the split is for", CroissantType: "sc:URL"}, fieldSource{})
	for _, split := range splits {
		list.Data = append(list.Data, splitRecord{split.Name, cmp.Or(splitTypes[split.Name], "cr:Split")})
	}
	return list
}
