package config

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaFile = "../../../../configs/heedbot.schema.json"

var update = flag.Bool("update", false, "rewrite configs/heedbot.schema.json")

// schema is the part of JSON Schema, draft 7, that the keys need.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	Maximum     *int               `json:"maximum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Others      *bool              `json:"additionalProperties,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Named       map[string]*schema `json:"patternProperties,omitempty"`
}

func object() *schema {
	return &schema{Type: "object", Others: new(false), Properties: map[string]*schema{}}
}

// describe gives a form's usual spellings. Any key may be left blank.
func describe(f form) *schema {
	var ways []*schema
	switch f.kind {
	case "text":
		ways = []*schema{{Type: "string", Enum: f.choices}}
	case "boolean":
		ways = []*schema{{Type: "boolean"}}
	case "integer":
		ways = []*schema{{Type: "integer", Minimum: &f.least}}
		if f.most != math.MaxInt {
			ways[0].Maximum = &f.most
		}
	case "duration", "size":
		ways = []*schema{{Type: "number", Minimum: new(0)}, {Type: "string", Pattern: `^([0-9.]+ *[A-Za-zµ]* *)+$`}}
	case "headers":
		value := &schema{AnyOf: []*schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}, {Type: "null"}}}
		ways = []*schema{{Type: "object", Named: map[string]*schema{"^.+$": value}}}
	case "seed":
		seed := object()
		seed.Required = []string{"url"}
		for _, k := range seedKeys {
			seed.Properties[k.name] = describe(k.form)
		}
		ways = []*schema{{Type: "string"}, seed}
	default:
		panic("no schema for " + f.kind)
	}
	if f.list {
		ways = append(ways, &schema{Type: "array", Items: &schema{AnyOf: slices.Clone(ways)}})
	}
	return &schema{AnyOf: append(ways, &schema{Type: "null"})}
}

// configSchema requires no key, since flags may give the contact and seeds.
func configSchema(manual string) *schema {
	root := object()
	root.Dialect = "http://json-schema.org/draft-07/schema#"
	root.Title = "heedbot configuration"
	link := regexp.MustCompile(`\[([^]]*)]\([^)]*\)`)
	for _, k := range keys {
		s := describe(k.form)
		if m := regexp.MustCompile("(?m)^\\| `" + regexp.QuoteMeta(k.name) + "` \\|(.*?)\\| (.*) \\|").FindStringSubmatch(manual); m != nil {
			s.Description = link.ReplaceAllString(m[2], "$1")
			if fallback := strings.TrimSpace(m[1]); fallback != "" {
				s.Description += ". Default: " + fallback
			}
		}
		section, leaf, nested := strings.Cut(k.name, ".")
		if !nested {
			root.Properties[k.name] = s
			continue
		}
		if root.Properties[section] == nil {
			root.Properties[section] = &schema{AnyOf: []*schema{object(), {Type: "null"}}}
		}
		root.Properties[section].AnyOf[0].Properties[leaf] = s
	}
	return root
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readText(file string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(file))), "\r\n", "\n")
}

func TestSchemaIsCurrent(t *testing.T) {
	want := string(must(json.MarshalIndent(configSchema(readText("../../../../docs/configuration.md")), "", "  "))) + "\n"
	if *update {
		if err := os.WriteFile(schemaFile, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if readText(schemaFile) != want {
		t.Error("the schema lags the keys or the manual; run: go test ./cmd/heedbot/internal/config -run Schema -update")
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	compiled := must(jsonschema.NewCompiler().Compile(schemaFile))
	texts := map[string]bool{
		must(Starter("me@example.org", []string{"https://example.org/"})): true,

		"seeds: a.org\ncrawl: {delay: 0.5, timeout: 1m30s, include: /a}\npolicy:": true,

		"crawl: {dealy: 1s}": false, "crawl: {scope: site}": false, "crawl: {delay: soon}": false,
		"crawl: {concurrency: 0}": false, "cluster: {replicas: 6}": false, "delay: 1s": false,
		"seeds: [{scope: page}]": false, "seeds: [{url: a.org, depth: 1}]": false,
	}
	for _, file := range must(filepath.Glob("../../../../configs/*.yaml")) {
		texts[readText(file)] = true
	}
	for text, valid := range texts {
		err := compiled.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(yaml.YAMLToJSON([]byte(text)))))))
		l := newLoader("../../../../configs/f.yaml")
		loadErr := l.parse(text)
		if loadErr == nil {
			loadErr = l.readSeeds(Input{})
		}
		if (err == nil) != valid || (loadErr == nil) != valid {
			t.Errorf("%s: schema says %v, loader says %v", quote(text), err, loadErr)
		}
	}
}
