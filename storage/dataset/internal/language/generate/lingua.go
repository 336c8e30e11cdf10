package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/heedbot/heedbot/storage/dataset/internal/language/ngram"
)

// The module is downloaded and not imported, so that linting this program does not fetch it.
const (
	linguaModule = "github.com/pemistahl/lingua-go@v1.4.0"
	linguaSum    = "h1:ifYhthrlW7iO4icdubwlduYnmwU37V1sbNrwhKBR4rM="
)

// lingua is the folder of lingua-go's models. Each gives, for the n-grams
// within words, the probability of the last letter after the others.
type lingua string

func fetchLingua() (lingua, error) {
	out, err := output(exec.Command("go", "mod", "download", "-json", linguaModule))
	if err != nil {
		return "", err
	}
	var module struct{ Dir, Sum string }
	if err := json.Unmarshal(out, &module); err != nil {
		return "", err
	}
	if module.Sum != linguaSum {
		return "", fmt.Errorf("%s has the hash %s, not %s", linguaModule, module.Sum, linguaSum)
	}
	return lingua(filepath.Join(module.Dir, "language-models")), nil
}

// output runs a download outside this module, whose go.sum it must not change.
func output(download *exec.Cmd) ([]byte, error) {
	download.Dir = os.TempDir()
	download.Stderr = os.Stderr
	out, err := download.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", download, err, out)
	}
	return out, nil
}

// counts recovers the counts from which a language's model was made.
func (l lingua) counts(code string) (counts, error) {
	shares := map[string]float64{"": 1}
	rarest := 1.0
	for _, order := range []string{"unigrams", "bigrams", "trigrams", "quadrigrams", "fivegrams"} {
		probabilities, err := readProbabilities(filepath.Join(string(l), code), order+".pb.bin")
		if err != nil {
			return nil, err
		}
		for gram, p := range probabilities {
			shares[gram] = p * shares[withoutLast(gram)]
			rarest = min(rarest, shares[gram])
		}
	}
	c := counts{}
	for gram, share := range shares {
		if folded := ngram.Fold(gram); length(folded) == length(gram) && gram != "" {
			// The rarest n-gram occurred once.
			c[folded] += int64(math.Round(share / rarest))
		}
	}
	return c.withEdges(), nil
}

// The numbers of fields in lingua-go's protocol buffers.
const (
	setsOfModel      = 4
	probabilityOfSet = 1
	gramsOfSet       = 2
)

func readProbabilities(folder, name string) (map[string]float64, error) {
	archive, err := zip.OpenReader(filepath.Join(folder, name+".zip"))
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	message, err := fs.ReadFile(archive, name)
	if err != nil {
		return nil, err
	}
	top, err := fields(message)
	if err != nil {
		return nil, err
	}
	probabilities := map[string]float64{}
	for _, message := range top[setsOfModel] {
		set, err := fields(message)
		if err != nil {
			return nil, err
		}
		bits, _ := protowire.ConsumeFixed64(set[probabilityOfSet][0])
		for _, gram := range set[gramsOfSet] {
			probabilities[string(gram)] = math.Float64frombits(bits)
		}
	}
	return probabilities, nil
}

// fields returns the values in a protocol buffer, strings and messages without their lengths.
func fields(message []byte) (map[protowire.Number][][]byte, error) {
	values := map[protowire.Number][][]byte{}
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return nil, protowire.ParseError(size)
		}
		value := message[protowire.SizeTag(number):size]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		values[number] = append(values[number], value)
		message = message[size:]
	}
	return values, nil
}
