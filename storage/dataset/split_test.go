package dataset

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/parquet-go/parquet-go"

	"github.com/heedbot/heedbot/storage"
)

func splitterOf(t *testing.T, asked ...Split) splitter {
	t.Helper()
	s, err := newSplitter(asked)
	ok(t, err)
	return s
}

func TestSplitOfARowIsFixed(t *testing.T) {
	// The SHA-256 of "abc" starts with ba7816bf, which is 0.72839 of 2^32.
	for share, want := range map[float64]string{0.7283: "train", 0.7284: "validation"} {
		if got := splitterOf(t, Split{"validation", share}).of("abc"); got != want {
			t.Errorf("at %v: got %s", share, got)
		}
	}
}

func TestSplitsKeepTheirRowsWhenOthersChange(t *testing.T) {
	validation, test, dev := Split{"validation", 0.1}, Split{"test", 0.2}, Split{"dev", 0.3}
	all, reordered := splitterOf(t, validation, test, dev), splitterOf(t, dev, Split{"train", 0.4}, test, validation)
	alone := map[string]splitter{"validation": splitterOf(t, validation), "test": splitterOf(t, test)}
	larger := splitterOf(t, Split{"validation", 0.3}, Split{"test", 0.4})
	const rows = 20_000
	sizes := map[string]float64{}
	for n := range rows {
		id := fmt.Sprint(n)
		split := all.of(id)
		sizes[split]++
		if reordered.of(id) != split {
			t.Fatalf("%s moves with the order of the splits", id)
		}
		for name, s := range alone {
			if (s.of(id) == name) != (split == name) || split == name && larger.of(id) != name {
				t.Fatalf("%s moves in or out of %s", id, name)
			}
		}
	}
	for _, s := range reordered {
		if got := sizes[s.Name] / rows; math.Abs(got-s.Share) > 0.01 {
			t.Errorf("%s has %v of the rows", s.Name, got)
		}
	}
}

func TestBadSplits(t *testing.T) {
	for cause, asked := range map[string][]Split{
		"add up to 1.1":   {{"validation", 0.6}, {"test", 0.5}},
		"leave out train": {{"train", 0.5}},
		"twice":           {{"test", 0.1}, {"test", 0.1}},
		"share of 0":      {{"test", 0}},
		"share of 5":      {{"test", 5}},
		"share of NaN":    {{"test", math.NaN()}},
		"../x":            {{"../x", 0.1}},
		"train-2":         {{"train-2", 0.1}},
		"every split":     {{"all", 0.1}},
		"too many":        make([]Split, maxSplits+1),
	} {
		if _, err := NewExport(Options{Splits: asked}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v: got %v", asked, err)
		}
	}
	if s := splitterOf(t, Split{"a", 0.7}, Split{"b", 0.2}, Split{"c", 0.1}); s.has(trainSplit) {
		t.Errorf("shares that add up to 1 leave %v", s)
	}
}

func fileIn(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	ok(t, err)
	return string(data)
}

// frontMatter is what a loader reads of the card.
type frontMatter struct {
	Configs []struct {
		Files []struct{ Split, Path string } `yaml:"data_files"`
	}
	Info struct {
		Features []struct{ Name, Dtype string }
	} `yaml:"dataset_info"`
}

func described(t *testing.T, dir string) (card frontMatter, c croissant) {
	t.Helper()
	ok(t, yaml.Unmarshal([]byte(strings.Split(fileIn(t, dir, "README.md"), "---\n")[1]), &card))
	ok(t, json.Unmarshal([]byte(fileIn(t, dir, "croissant.json")), &c))
	return card, c
}

func TestFolderNamesTheSplitsThatHaveRows(t *testing.T) {
	var pages []string
	for n := range 60 {
		pages = append(pages, fmt.Sprint("/", n, " ", prose(uint64(n), 20)))
	}
	store := storeOf(t, pages...)
	asked := []Split{{"null", 0.2}, {"validation", 0.3}, {"test", 1e-9}}
	for _, format := range []Format{Parquet, JSONL} {
		dir := written(t, Options{Format: format, Splits: asked}, store)
		card, c := described(t, dir)
		var names []string
		rows := 0
		for i, files := range card.Configs[0].Files {
			names = append(names, files.Split)
			if set := c.RecordSet[i]; set.ID != files.Split || set.Fields[0].Source.FileSet.ID != c.Distribution[i].ID || c.Distribution[i].Includes != files.Path {
				t.Errorf("%s: croissant.json has %+v and %+v for %+v", format, set.thing, c.Distribution[i], files)
			}
			shards, _ := filepath.Glob(filepath.Join(dir, files.Path))
			ok(t, readShard(shards[0], func(row rowKey) error {
				rows++
				var doc storage.Document
				doc.URL = row.URL
				if want := splitterOf(t, asked...).of(doc.ID()); want != files.Split {
					t.Errorf("%s is in %s, and belongs in %s", row.URL, files.Split, want)
				}
				return nil
			}))
		}
		if !slices.Equal(names, []string{"train", "validation", "null"}) || rows != 60 || len(c.RecordSet[3].Data) != 3 || len(c.Distribution) != 6 {
			t.Errorf("%s: %d rows in %q; %+v", format, rows, names, c.Distribution)
		}
		wantStale(t, "", dir, store)
		_, err := Write(t.Context(), []storage.Reader{store}, dir, Options{Force: true})
		ok(t, err)
		wantStale(t, "", dir, store)
	}
}

func TestCardAndCroissantHaveTheShardsColumns(t *testing.T) {
	store := storeOf(t, "/a hello world")
	for _, counts := range []bool{false, true} {
		dir := written(t, Options{Selection: Selection{CountTokens: counts}}, store)
		shard := fileIn(t, dir, "data/train-00000-of-00001.parquet")
		table, err := parquet.OpenFile(strings.NewReader(shard), int64(len(shard)))
		ok(t, err)
		card, c := described(t, dir)
		columns := slices.Concat(table.Schema().Columns()...)
		if slices.Contains(columns, "token_count") != counts || len(card.Info.Features) != len(columns) || len(c.RecordSet[0].Fields) != len(columns) {
			t.Fatalf("counting is %v, and the columns are %q", counts, columns)
		}
		for i, name := range columns {
			if card.Info.Features[i].Name != name || c.RecordSet[0].Fields[i].Name != name {
				t.Errorf("the column %s is described as another", name)
			}
		}
		if hasTotal := strings.Contains(fileIn(t, dir, "README.md"), "2 words and 2 tokens"); hasTotal != counts {
			t.Errorf("counting is %v, and the card's total is %v", counts, hasTotal)
		}
	}
}

func TestDatesOfJSONLinesAreDescribedAsDates(t *testing.T) {
	const dateColumn = 3
	for format, want := range map[Format]string{Parquet: "date string sc:Text", JSONL: "date timestamp[s, tz=UTC] sc:Date"} {
		card, c := described(t, written(t, Options{Format: format}, storeOf(t, "/a One.")))
		feature := card.Info.Features[dateColumn]
		if got := feature.Name + " " + feature.Dtype + " " + c.RecordSet[0].Fields[dateColumn].DataType; got != want {
			t.Errorf("%s: got %s", format, got)
		}
	}
}

func TestPublicationAndStepsStayText(t *testing.T) {
	store := storeOf(t, "/a One.")
	if _, c := described(t, exported(t, store)); c.URL == "" || c.License.Name == "" || c.Creator.Name == "" {
		t.Errorf("croissant.json lacks what it must have: %+v, %+v, %+v", c.thing, c.License, c.Creator)
	}
	p := Publication{License: "https://a.test/terms", URL: "https://a.test/set", Creator: "<b>Lab\n# 1"}
	dir := written(t, Options{Publication: p, Selection: Selection{Exclude: []string{"re:x|<y>"}}}, store)
	if _, c := described(t, dir); c.URL != p.URL || c.License.URL != p.License || c.Creator.Name != p.Creator {
		t.Errorf("got %+v, %+v, %+v", c.thing, c.License, c.Creator)
	}
	for _, want := range []string{`- Made by: \<b\>Lab \# 1`, `| exclude | Leaves out URLs that match re:x\|\<y\> | 0 |`} {
		if card := fileIn(t, dir, "README.md"); !strings.Contains(card, want+"\n") {
			t.Errorf("the card lacks %s: %s", want, card)
		}
	}
}
