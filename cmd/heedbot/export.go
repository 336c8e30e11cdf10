package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/heedbot/heedbot/storage"
)

// row is one exported document.
type row struct {
	ID               string `json:"id"`
	Text             string `json:"text"`
	URL              string `json:"url"`
	Date             string `json:"date"`
	Source           string `json:"source"`
	Title            string `json:"title"`
	Description      string `json:"description"`
	Parent           string `json:"parent"`
	ExcludedElements int    `json:"excluded_elements"`
}

func newExport() *cobra.Command {
	var data dataFlag
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the stored documents as JSON Lines",
		Example: `  heedbot export > pages.jsonl
  heedbot export --data crawls/docs | jq -r .url`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unexpected argument %q; name the data folder with --data, and redirect the output with >", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			return data.read(func(folders []folder) error { return export(cmd.OutOrStdout(), folders) })
		},
	}
	data.add(cmd)
	return cmd
}

func export(w io.Writer, stores []folder) error {
	buffered := bufio.NewWriterSize(w, 64<<10)
	lines := jsonLines(buffered)
	for _, store := range stores {
		for doc, err := range storage.Documents(store) {
			if err != nil {
				return errors.Join(err, buffered.Flush()) // end on a whole row
			}
			if err := lines.Encode(newRow(doc)); err != nil {
				return fmt.Errorf("writing the export: %w", err)
			}
		}
	}
	if err := buffered.Flush(); err != nil {
		return fmt.Errorf("writing the export: %w", err)
	}
	return nil
}

func newRow(doc storage.Document) row {
	return row{
		ID:               doc.ID(),
		Text:             doc.Text,
		URL:              doc.URL,
		Date:             doc.Time.UTC().Format(time.RFC3339),
		Source:           doc.Source(),
		Title:            doc.Title,
		Description:      doc.Description,
		Parent:           doc.Parent,
		ExcludedElements: doc.ExcludedElements,
	}
}

func jsonLines(w io.Writer) *json.Encoder {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return lines
}
