package dataset

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/parquet-go/parquet-go"
)

// A Format is how a dataset's shards are written.
type Format string

// The formats.
const (
	Parquet Format = "parquet" // with zstd
	JSONL   Format = "jsonl"   // gzipped
)

func (f Format) extension() string {
	if f == JSONL {
		return ".jsonl.gz"
	}
	return ".parquet"
}

// rowGroupBytes of text are held before a Parquet row group is written.
const rowGroupBytes = 32 << 20

type rowWriter interface {
	write(*Row) error
	Close() error
}

func (o *Options) newRowWriter(w io.Writer) rowWriter {
	if o.Format == JSONL {
		zipped := gzip.NewWriter(w)
		return &jsonlWriter{zipped, newEncoder(zipped)}
	}
	// Bounds and statistics would copy whole documents into the metadata.
	options := []parquet.WriterOption{parquet.Compression(&parquet.Zstd), parquet.SkipPageBounds("text"), parquet.SkipPageStatistics("text")}
	if !o.CountTokens {
		options = append(options, &parquet.StructTagOption{ColumnPath: []string{tokenField}, StructTag: `parquet:"-"`})
	}
	return &parquetWriter{GenericWriter: parquet.NewGenericWriter[Row](w, options...)}
}

func newEncoder(w io.Writer) *json.Encoder {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return lines
}

type jsonlWriter struct {
	io.Closer
	lines *json.Encoder
}

func (w *jsonlWriter) write(row *Row) error { return w.lines.Encode(row) }

type parquetWriter struct {
	*parquet.GenericWriter[Row]
	held int
}

func (w *parquetWriter) write(row *Row) error {
	_, err := w.Write([]Row{*row})
	w.held += len(row.Text) + 512
	if err == nil && w.held >= rowGroupBytes {
		w.held = 0
		return w.Flush()
	}
	return err
}

// A rowKey holds the columns that identify a row and what it took from its page, which is all that Verify reads.
type rowKey struct {
	URL         string `json:"url" parquet:"url"`
	SHA256      string `json:"sha256" parquet:"sha256"`
	Title       string `json:"title" parquet:"title"`
	Description string `json:"description" parquet:"description"`
}

func readShard(path string, each func(rowKey) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var next func() (rowKey, error)
	if strings.HasSuffix(path, JSONL.extension()) {
		next, err = jsonlRowKeys(file)
	} else {
		next, err = parquetRowKeys(file)
	}
	if err != nil {
		return err
	}
	for {
		row, err := next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := each(row); err != nil {
			return err
		}
	}
}

func jsonlRowKeys(file *os.File) (func() (rowKey, error), error) {
	unzipped, err := gzip.NewReader(bufio.NewReader(file))
	lines := json.NewDecoder(unzipped)
	return func() (row rowKey, err error) {
		err = lines.Decode(&row)
		return row, err
	}, err
}

func parquetRowKeys(file *os.File) (func() (rowKey, error), error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	table, err := parquet.OpenFile(file, info.Size())
	if err != nil {
		return nil, err
	}
	rows := parquet.NewGenericReader[rowKey](table)
	return func() (rowKey, error) {
		var one [1]rowKey
		if n, err := rows.Read(one[:]); n == 0 {
			return rowKey{}, err
		}
		return one[0], nil
	}, nil
}
