package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestCount(t *testing.T) {
	for text, want := range map[string]int64{"": 0, " high\u00a0tide - 3 m\n": 5, "港务长 log": 4, "น้ำขึ้น": 7, "བོད་ཡིག": 7, "만조 시각": 2} {
		if got := Count(text); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestFieldCountsItsKinds(t *testing.T) {
	if got, want := slices.Collect(Fields("Høj2٣,港")), []Field{{"Høj2٣,港", 3, 2, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFieldsAreThoseOfTheStandardLibrary(t *testing.T) {
	pieces := []string{"a", "7", "-", "é", "港", " ", "\t", "\n", "\v", "\u0085", "\u00a0", "\u3000", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := ""
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		var got []string
		for field := range Fields(text) {
			got = append(got, field.Text)
		}
		if !slices.Equal(got, strings.Fields(text)) {
			t.Fatalf("%q: got %q", text, got)
		}
	}
}
